-- One row per edit of a family's model, in order.
SELECT release, action || ' ' || arguments AS command FROM edits WHERE action <> 'note' ORDER BY edit;

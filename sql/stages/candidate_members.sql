-- One row per member of the candidates of every round so far, in the order written: by round and member_id.
SELECT member_id, sequence_id, seq_start, seq_end, strength FROM candidate_members;

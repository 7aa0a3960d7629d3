"""From the input to the segments that recur: steps 1 to 3 of EVEREST."""

"""What a family must be worth to be kept."""

import numpy as np

from everestdb.staging.contract import parameter, parameters


@parameters("pick")
class Keeping:
    min_standing: float = parameter(
        0.05, "A family withdraws below this confidence, lowered for the domains that it loses.", most=1
    )
    unfolded_factor: float = parameter(
        6.0, "A disordered, biased or coiled family must do this many times better, or is left as a region.", least=1
    )
    large_family: int = parameter(50, "Past this size less confidence will do: its stretch surely recurs.", least=1)

    def worth(self, confidence: np.ndarray, n_members: np.ndarray) -> np.ndarray:
        return confidence * np.sqrt(np.maximum(1, n_members / self.large_family))

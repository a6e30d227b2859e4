import numpy as np
import pytest

from tools.models.array_cache import prepared


@pytest.mark.parametrize("kept", [0, 40, -10])
def test_what_is_kept_is_made_once_unless_its_file_is_cut_short(tmp_path, kept):
    made = []

    def weights():
        return prepared(tmp_path, "recipe", lambda: made.append(1) or {"weights": np.arange(3)})["weights"]

    assert (weights().tolist(), weights().tolist(), len(made)) == ([0, 1, 2], [0, 1, 2], 1)
    (file,) = tmp_path.rglob("*.npz")
    file.write_bytes(file.read_bytes()[:kept])

    assert (weights().tolist(), len(made)) == ([0, 1, 2], 2)

import pandas as pd
import pytest

import sdviz


def test_the_heart_example(heart, stages):
    assert heart.diagnosis.value_counts().to_dict() == {"healthy": 164, "CHD": 139}
    assert [len(columns) for columns in stages.values()] == [4, 6, 11, 13]
    assert heart.attrs["sdviz"].column("cholesterol").unit == "mg/dL"
    with pytest.raises(sdviz.SdvizError, match="Did you mean 'heart'"):
        sdviz.example("hart")


def test_a_typed_table_is_an_ordinary_frame_that_can_be_saved(heart, tmp_path):
    heart.to_parquet(tmp_path / "heart.parquet")
    again = pd.read_parquet(tmp_path / "heart.parquet")
    assert sdviz.mine(again, "diagnosis", "CHD") == sdviz.mine(heart, "diagnosis", "CHD")


def test_the_musk_example_counts_molecules_by_itself():
    musk = sdviz.example("musk")
    result = sdviz.check(musk, "f1 > 50", "class", "musk")
    assert (musk.shape, result.census.positives, result.census.negatives) == ((476, 168), 47, 45)
    assert result[0].size == musk.query("f1 > 50").molecule.nunique()

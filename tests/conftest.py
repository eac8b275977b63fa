import pytest

from sdviz.tables.examples import example_dataset


@pytest.fixture(scope="session")
def heart_dataset():
    return example_dataset()


@pytest.fixture(scope="session")
def heart(heart_dataset):
    return heart_dataset.table.frame


@pytest.fixture(scope="session")
def stages(heart_dataset):
    return {stage.name: stage.columns for stage in heart_dataset.stages}

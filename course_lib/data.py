"""The course's data sets. Nothing is downloaded, and every call returns a fresh copy."""

from pathlib import Path

import pandas as pd

from course_lib.arrays import Array


def _table(name: str) -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("datasets") / f"{name}.csv")


def life_satisfaction() -> pd.DataFrame:
    """145 countries: World Happiness Report 2019, and World Bank GDP per capita for 2020."""
    return _table("life_satisfaction")


def bishop() -> tuple[Array, Array]:
    """(x, t): the ten noisy points on sin(2πx) from Bishop (2006), section 1.1."""
    table = _table("bishop_sinusoid")
    return table["x"].to_numpy(copy=True), table["t"].to_numpy(copy=True)


def california() -> pd.DataFrame:
    """20,640 districts of the 1990 US census. The target, MedHouseVal, is in $100,000."""
    return _table("california_housing")


def california_split() -> tuple[Array, Array, Array, Array]:
    """(X_train, X_test, t_train, t_test): chapter 2's split, with fraction 0.2 and seed 42."""
    from sklearn.model_selection import train_test_split

    rows = california().to_numpy()
    X_train, X_test, t_train, t_test = train_test_split(
        rows[:, :-1], rows[:, -1], test_size=0.2, random_state=42
    )
    return X_train, X_test, t_train, t_test


def diabetes() -> pd.DataFrame:
    """442 patients in raw units (Efron et al., 2004). The target is `progression`."""
    from sklearn.datasets import load_diabetes

    table: pd.DataFrame = load_diabetes(as_frame=True, scaled=False).frame
    return table.rename(columns={"target": "progression"})


def penguins() -> pd.DataFrame:
    """The 342 measured penguins of Gorman, Williams and Fraser (2014), in file order."""
    return _table("penguins").dropna(subset="bill_length_mm").reset_index(drop=True)


def digits() -> tuple[Array, Array]:
    """(X, labels): 1,797 handwritten digits of 8 × 8 pixels, each pixel from 0 to 16."""
    from sklearn.datasets import load_digits

    X, labels = load_digits(return_X_y=True)
    return X, labels


def nist(name: str) -> tuple[pd.DataFrame, Array]:
    """A NIST problem and its certified weights: norris, pontius, wampler1, filip or longley."""
    certified = _table("nist_certified")
    weights = certified.loc[certified["dataset"] == name, "estimate"]
    return _table(f"nist_{name}"), weights.to_numpy(copy=True)

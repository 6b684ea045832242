"""Chapter 7's figures. Whatever is an exercise arrives as an argument."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course_lib.arrays import Array
from course_lib.figures import DATA, GREY, HELD_OUT, INK, MODEL, TRUTH, canvas, figure
from course_lib.sliders import Control, slider

Answer = Callable[..., Any]
Intervals = Mapping[str, tuple[float, Sequence[float]]]
_UNIT = "100,000 dollars"
_RESIDUAL = "residual $y - t$"


def _scatter(ax: Axes, across: Array, up: Array, colour: str = DATA) -> None:
    size, alpha = (6, 0.45) if len(up) > 1000 else (14, 0.6)
    ax.scatter(across, up, s=size, color=colour, alpha=alpha, linewidths=0)


def _bars(ax: Axes, misses: Array) -> None:
    houses = np.arange(1, len(misses) + 1)
    ax.bar(houses, misses, color=GREY)
    ax.axhline(0, color=INK, linewidth=0.8)
    ax.set(xlabel="house", xticks=houses)


def _binned_means(ax: Axes, t: Array, y: Array, binned: Answer) -> None:
    """The mean residual in ten equally full bins of predictions."""
    ax.axhline(0, color=INK, linewidth=0.9, linestyle="--")
    edges = np.quantile(y, np.linspace(0, 1, 11))
    edges[-1] += 1  # a bin leaves out its upper edge
    middles = np.quantile(y, np.linspace(0.05, 0.95, 10))
    ax.plot(middles, binned(t, y, edges), "o-", color=INK, markersize=4, linewidth=1.6)
    ax.set_xlabel("prediction $y$")


def _intervals(ax: Axes, rows: Intervals) -> None:
    for place, (score, (low, high)) in enumerate(rows.values()):
        ax.plot([low, high], [place, place], "|-", color=MODEL, markersize=10)
        ax.plot(score, place, "o", color=INK, markersize=4)
    ax.set_yticks(range(len(rows)), list(rows))
    ax.set_ylim(len(rows) - 0.5, -0.5)


@figure("Predicted against true house values: a broad cloud around the diagonal.")
def predictions(t: Array, y: Array, title: str) -> Figure:
    fig, ax = canvas(size=(6.4, 4.6))
    _scatter(ax, t, y, HELD_OUT)
    ax.axline((0, 0), slope=1, color=TRUTH, linestyle="--", label="perfect: $y = t$")
    ax.set(xlabel=f"true value $t$ ({_UNIT})", ylabel=f"prediction $y$ ({_UNIT})", title=title)
    ax.legend(loc="upper left")
    return fig


@figure("Model P misses ten houses by 20 each. Model Q misses nine by 5, and one by 105.")
def two_models(t: Array, models: Mapping[str, Array], mae: Answer, rmse: Answer) -> Figure:
    fig, axes = canvas(1, 2, (9, 3.5), sharey=True)
    for ax, (name, y) in zip(axes, models.items(), strict=True):
        _bars(ax, y - t)
        ax.set_title(f"{name}:  MAE = {mae(t, y):.1f},  RMSE = {rmse(t, y):.1f}")
    axes[0].set_ylabel("residual (1,000 dollars)")
    return fig


def explore_outlier(t: Array, y: Array, mae: Answer, rmse: Answer) -> None:
    sizes = range(20, 301, 20)

    def with_miss(size: float) -> Array:
        return np.append(y[:-1], t[-1] + size)

    def mse(t: Array, y: Array) -> Any:
        return rmse(t, y) ** 2

    lines = [("MSE", mse, INK, ":"), ("RMSE", rmse, MODEL, "-"), ("MAE", mae, DATA, "--")]

    def draw(size: float) -> Figure:
        fig, (left, right) = canvas(1, 2, (9, 3.6))
        _bars(left, with_miss(size) - t)
        left.set(ylim=(-40, 310), ylabel="residual (1,000 dollars)", title="One miss grows")
        for name, metric, colour, style in lines:
            start, now = metric(t, y), metric(t, with_miss(size))
            growth = [metric(t, with_miss(other)) / start for other in sizes]
            label = f"{name} = {now:,.1f}  (× {now / start:.1f})"
            right.plot(sizes, growth, style, color=colour, label=label)
            right.plot(size, now / start, "o", color=colour)
        right.set(xlabel="miss on house 10", ylabel="times its starting value", ylim=(0, 25))
        right.set_title("How each metric responds")
        right.legend(loc="upper left")
        return fig

    slider(
        draw,
        "As one miss grows, the MSE rises fastest, then the RMSE, and the MAE slowest.",
        size=Control("miss on house 10", sizes, 160),
    )


@figure("House values have a long upper tail. MAE is lowest at their median, RMSE at their mean.")
def best_constant(t: Array, mae: Answer, rmse: Answer) -> Figure:
    fig, (left, right) = canvas(1, 2, (9, 3.6))
    left.hist(t, 40, color=DATA, alpha=0.45)
    left.set(xlabel=f"house value ({_UNIT})", ylabel="districts", title="The targets")
    guesses = np.linspace(1.2, 2.8, 33)
    for name, metric, centre, best, colour, style in [
        ("MAE", mae, "median", np.median(t), DATA, "--"),
        ("RMSE", rmse, "mean", np.mean(t), MODEL, "-"),
    ]:
        left.axvline(best, color=colour, linestyle=style, label=f"{centre} = {best:.2f}")
        scores = [metric(t, np.full(len(t), guess)) for guess in guesses]
        right.plot(guesses, scores, style, color=colour, label=name)
        right.plot(best, metric(t, np.full(len(t), best)), "o", color=colour)
    right.set(xlabel="constant prediction $c$", ylabel="score", title="One guess for all")
    left.legend(loc="upper right", bbox_to_anchor=(0.92, 1))
    right.legend(loc="upper center")
    return fig


@figure("Long sticks from twelve points to their mean, beside short sticks to a fitted line.")
def sums_of_squares() -> Figure:
    fig, axes = canvas(1, 2, (9, 3.6), sharey=True)
    x = np.arange(12.0)
    t = 2 + 0.5 * x + np.random.RandomState(3).normal(size=12)
    panels = {"The mean:  SST": 0, "A line:  SSE": 1}
    for ax, (title, degree) in zip(axes, panels.items(), strict=True):
        y = np.polyval(np.polyfit(x, t, degree), x)
        ax.vlines(x, t, y, color=GREY)
        ax.plot(x, y, color=MODEL)
        ax.scatter(x, t, color=DATA, zorder=3)
        ax.set(xlabel="input $x$", title=f"{title} = {(y - t) @ (y - t):.1f}")
    axes[0].set_ylabel("target $t$")
    return fig


@figure("Good, shifted and reversed predictions: the same squared correlation, very different R².")
def correlation_is_not_enough(r_squared: Answer) -> Figure:
    fig, axes = canvas(1, 3, (9.5, 3.7), sharex=True, sharey=True)
    rng = np.random.RandomState(0)
    t = rng.uniform(1, 5, 40)
    good = t + rng.normal(0, 0.3, 40)
    panels = {"Good": good, "Too high by 2": good + 2, "Reversed": 6 - good}
    for ax, (name, y) in zip(axes, panels.items(), strict=True):
        _scatter(ax, t, y)
        ax.axline((1, 1), slope=1, color=TRUTH, linestyle="--")
        scores = f"R² = {r_squared(t, y):.2f},  r² = {np.corrcoef(t, y)[0, 1] ** 2:.2f}"
        ax.set(title=f"{name}\n{scores}".replace("-", "−"), xlabel="target $t$")
    axes[0].set_ylabel("prediction $y$")
    return fig


@figure("As useless features are added, R² rises, adjusted R² stays level and held-out R² falls.")
def useless_features(r_squared: Answer, adjusted: Answer) -> Figure:
    fig, ax = canvas()
    rng, counts, n = np.random.RandomState(0), range(1, 21), 30
    scores = np.empty((100, len(counts), 3))
    for trial in scores:
        X = np.column_stack([np.ones(4 * n), rng.normal(size=(4 * n, counts[-1]))])
        t = 1.5 * X[:, 1] + rng.normal(size=4 * n)
        for row, d in zip(trial, counts, strict=True):
            y = X[:, : d + 1] @ np.linalg.lstsq(X[:n, : d + 1], t[:n])[0]
            row[:] = r_squared(t[:n], y[:n]), adjusted(t[:n], y[:n], d), r_squared(t[n:], y[n:])
    fitted, corrected, held_out = scores.mean(axis=0).T
    ax.plot(counts, fitted, color=DATA, label="R² on the training points")
    ax.plot(counts, corrected, "--", color=MODEL, label="adjusted R² on the training points")
    ax.plot(counts, held_out, "o-", color=HELD_OUT, markersize=4, label="R² on new points")
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.set(xlabel="features $d$ (only the first is useful)", ylabel="score, mean of 100 data sets")
    ax.set(xticks=[1, 5, 10, 15, 20], title="Least squares on 30 points")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 0.16))
    return fig


@figure("MAPE is a symmetric V and SMAPE is steeper below the target. MAPE soars near zero.")
def percentages(mape: Answer, smape: Answer) -> Figure:
    fig, (left, right) = canvas(1, 2, (9, 3.7), sharey=True)
    guesses, targets = np.linspace(0, 300, 121), np.linspace(0.5, 60, 120)
    for name, metric, colour, style in [("MAPE", mape, DATA, "--"), ("SMAPE", smape, MODEL, "-")]:
        fixed_target = [metric(np.array([100.0]), np.array([y])) for y in guesses]
        fixed_miss = [metric(np.array([t]), np.array([t + 5])) for t in targets]
        left.plot(guesses, fixed_target, style, color=colour, label=name)
        right.plot(targets, fixed_miss, style, color=colour, label=name)
        for y in (50.0, 150.0):
            left.plot(y, metric(np.array([100.0]), np.array([y])), "o", color=colour)
    left.set(xlabel="prediction $y$", ylabel="error (%)", title="The target is 100", ylim=(0, 260))
    right.set(xlabel="target $t$", title="The prediction is 5 too high")
    left.legend(loc="upper center")
    right.legend()
    return fig


@figure("Three residual plots: a level band, an arch, and a fan that widens to the right.")
def residual_patterns(binned: Answer, rmse: Answer) -> Figure:
    fig, axes = canvas(1, 3, (9.5, 3.5), sharey=True)
    rng = np.random.RandomState(0)
    y, noise = rng.uniform(0, 4, 400), rng.normal(size=400)
    panels = {"Band": noise, "Arch": 1.33 - (y - 2) ** 2 + 0.6 * noise, "Fan": y * noise}
    for ax, (name, misses) in zip(axes, panels.items(), strict=True):
        t = y - 0.5 * misses / misses.std()
        _scatter(ax, y, y - t)
        _binned_means(ax, t, y, binned)
        ax.set_title(f"{name}:  RMSE = {rmse(t, y):.2f}")
    axes[0].set_ylabel(_RESIDUAL)
    return fig


@figure("The true model's residuals are level against its predictions, but slope against targets.")
def against_the_target() -> Figure:
    fig, axes = canvas(1, 2, (9, 3.4), sharex=True, sharey=True)
    y, noise = np.random.RandomState(1).normal(size=(2, 400))
    t = y + noise
    for ax, (label, across) in zip(axes, [("prediction $y$", y), ("target $t$", t)], strict=True):
        _scatter(ax, across, y - t)
        ax.axhline(0, color=INK, linewidth=0.9, linestyle="--")
        ax.set(xlabel=label, title=f"Against the {label}")
    axes[0].set_ylabel(_RESIDUAL)
    return fig


@figure("A bell-shaped histogram of bootstrap scores, with the middle 95% shaded.")
def bootstrap(scores: Array, score: float, interval: Sequence[float]) -> Figure:
    fig, ax = canvas()
    low, high = interval
    ax.axvspan(low, high, color=MODEL, alpha=0.12, label=f"95%: {low:.3f} to {high:.3f}")
    ax.hist(scores, 30, color=DATA, alpha=0.75)
    ax.axvline(score, color=INK, linestyle="--", label=f"measured: {score:.3f}")
    ax.set(xlabel="RMSE of a resample", ylabel="resamples", title="One model, resampled districts")
    ax.margins(y=0.25)
    ax.legend(loc="upper right", frameon=True, framealpha=1)
    return fig


def explore_sample_size(interval: Answer) -> None:
    @functools.cache
    def intervals(n: int) -> Array:
        rng = np.random.RandomState(0)
        resamples = rng.randint(n, size=(200, n))
        samples = rng.normal(size=(20, n))
        return np.array([interval(t, np.zeros(n), "rmse", resamples, 0.95) for t in samples])

    def draw(n: int) -> Figure:
        fig, ax = canvas(size=(7, 3.8))
        low, high = intervals(n).T
        trials, hit = np.arange(1, 21), (low <= 1) & (high >= 1)
        ax.vlines(trials[hit], low[hit], high[hit], color=DATA, label="holds it")
        ax.vlines(trials[~hit], low[~hit], high[~hit], MODEL, ":", label="misses it")
        ax.axhline(1, color=TRUTH, linestyle="--", linewidth=1.4, label="true RMSE")
        ax.set(xlabel="held-out set", ylabel="RMSE", ylim=(0.2, 2.1), xticks=[1, 5, 10, 15, 20])
        ax.set_title(f"N = {n}:  mean width {np.mean(high - low):.2f},  {hit.sum()} of 20 hold it")
        ax.legend(loc="upper center", ncols=3)
        return fig

    slider(
        draw,
        "Twenty bootstrap intervals from twenty held-out sets. Most cross the true score.",
        n=Control("points N", [10, 20, 40, 80, 160, 320, 640], 40),
    )


@figure("Intervals for five models' RMSE, and for each one's gap to the best. No gap reaches zero.")
def comparison(scores: Intervals, gaps: Intervals) -> Figure:
    fig, (left, right) = canvas(1, 2, (9.5, 3.6), sharey=True)
    _intervals(left, scores)
    _intervals(right, gaps)
    right.axvline(0, color=GREY, linestyle="--", linewidth=1)
    left.set(xlabel=f"validation RMSE ({_UNIT})", title="Each score, with its 95% interval")
    right.set(xlabel="RMSE minus the winner's", title="Each gap, with its paired interval")
    return fig


@figure("Three models' residuals, which all fan out, above their binned means. One is an arch.")
def residual_plots(t: Array, models: Mapping[str, Array], binned: Answer) -> Figure:
    fig, axes = canvas(2, len(models), (9.8, 6), sharex=True, sharey="row", height_ratios=[2, 1])
    for (top, bottom), (name, y) in zip(axes.T, models.items(), strict=True):
        _scatter(top, y, y - t, HELD_OUT)
        for ax in (top, bottom):
            _binned_means(ax, t, y, binned)
        top.set(title=name, xlabel="")
    axes[0, 0].set_ylabel(f"{_RESIDUAL} ({_UNIT})")
    axes[1, 0].set_ylabel("means, magnified")
    return fig


@figure("Maps of California coloured by residual. The linear model's form larger patches.")
def residual_maps(X: Array, t: Array, models: Mapping[str, Array]) -> Figure:
    fig, axes = canvas(1, len(models), (9.5, 4.6), sharex=True, sharey=True)
    latitude, longitude = X[:, -2:].T
    for ax, (name, y) in zip(axes, models.items(), strict=True):
        dots = ax.scatter(longitude, latitude, s=7, c=y - t, cmap="coolwarm", vmin=-1.5, vmax=1.5)
        ax.set(title=name, xlabel="longitude", aspect=1.2)
        ax.annotate(
            "San\nFrancisco", (-122.6, 37.5), (-124.5, 35.6), arrowprops={"arrowstyle": "-"}
        )
        ax.annotate("Los Angeles", (-118.6, 33.8), (-122.5, 32.8), arrowprops={"arrowstyle": "-"})
    axes[0].set_ylabel("latitude")
    bar = fig.colorbar(dots, ax=axes, label=_RESIDUAL, shrink=0.85, extend="both")
    bar.set_ticks([-1.5, 0, 1.5], labels=["−1.5\ntoo low", "0", "+1.5\ntoo high"])
    return fig

import itertools

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from rlevo.analysis.figures import drawings
from rlevo.analysis.figures.canvas import paper_style
from rlevo.analysis.figures.colours import colours
from rlevo.analysis.figures.series import read_results
from tests.analysis.made_up import NOISE, controller, curve, learner, network, run, write

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def drawn(*conditions):
    with paper_style():
        return {each.name: each for each in drawings(read_results(list(conditions)))}


def named_lines(drawing):
    lines = drawing.figure.axes[0].lines
    return {line.get_label(): line for line in lines if "n = " in line.get_label()}


def marked(drawing, marker):
    lines = [line for line in drawing.figure.axes[0].lines if line.get_marker() == marker]
    return np.concatenate([line.get_xydata() for line in lines])


def test_curves_show_learners_controllers_and_the_published_points_in_range(tmp_path):
    points = {"source": "A survey", "origin": "second-hand", "x": [500, 5000], "score": [7, 8]}
    about = {"published": {"neat": points, "neat+q": points}}
    curves = drawn(
        write(tmp_path, "neat", learner(10 + NOISE), about=about),
        write(tmp_path, "random", controller(NOISE - 3), about=about),
    )["learning-curves"]
    lines, axes = named_lines(curves), curves.figure.axes[0]
    assert lines["neat, n = 6"].get_ydata() == pytest.approx(10)
    assert lines["random, n = 6"].get_ydata() == pytest.approx([-3, -3])
    assert marked(curves, "o").tolist() == [[500, 7]]
    assert "A survey [second-hand]" in curves.caption
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("episodes", "points per episode")
    interval = axes.collections[0].get_paths()[0].vertices[:, 1]
    assert (interval.min(), interval.max()) == pytest.approx((9.047, 10.953), abs=1e-3)
    assert axes.get_ylim()[0] < -3 < interval.max() < axes.get_ylim()[1]


def test_conditions_of_one_method_share_a_colour_and_are_not_pooled(tmp_path):
    curves = drawn(
        write(tmp_path, "neat", learner([1]), presets=["quick"]),
        write(tmp_path, "neat", learner([5]), presets=["standard"]),
    )["learning-curves"]
    standard, quick = named_lines(curves).values()
    assert (standard.get_ydata()[0], quick.get_ydata()[0]) == (5, 1)
    assert standard.get_color() == quick.get_color()
    assert standard.get_linestyle() != quick.get_linestyle()


def test_a_method_keeps_its_colour_and_fifteen_methods_have_fifteen():
    assert colours(["neat+q"])["neat+q"] == colours(["mine", "neat", "neat+q"])["neat+q"]
    methods = [*(f"mine-{index}" for index in range(12)), "neat", "neat+q", "random"]
    assert len(set(colours(methods).values())) == 15


def test_the_names_of_24_equal_conditions_do_not_overlap(tmp_path):
    conditions = [
        write(tmp_path, "q-learning", learner([1]), presets=[], settings={"td.hidden": hidden})
        for hidden in range(24)
    ]
    figure = drawn(*conditions)["learning-curves"].figure
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer) for text in figure.axes[0].texts]
    assert len(boxes) == 24
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


def test_120_runs_of_different_lengths_are_each_shown(tmp_path):
    runs = [
        run(curve(np.arange(rows)), episodes=100 * rows, solved=int(rows <= 90))
        for rows in range(1, 121)
    ]
    figures = drawn(write(tmp_path, "neat", runs, about={"metric": "episodes"}))
    final = figures["final-scores"]
    assert (len(marked(final, "o")), len(marked(final, "x"))) == (90, 30)
    assert named_lines(figures["solved"])["neat, n = 120"].get_ydata()[-1] == 75
    assert "differ in length" in figures["learning-curves"].caption


def test_a_diverged_run_is_drawn_apart_from_the_mean(tmp_path):
    runs = [*learner([1, 3]), run(curve([2, -900]), "diverged"), run(status="diverged")]
    curves = drawn(write(tmp_path, "neat", runs))["learning-curves"]
    assert named_lines(curves)["neat, n = 2, 2 diverged"].get_ydata() == pytest.approx(2)
    assert marked(curves, "x")[-1].tolist() == [200, -900]


@pytest.mark.parametrize("rows", [[], [1, 2]])
def test_there_is_a_figure_even_if_every_run_diverged(tmp_path, rows):
    final = drawn(write(tmp_path, "neat", [run(curve(rows), "diverged")]))["final-scores"]
    assert final.figure.axes[0].get_yticklabels()[0].get_text() == "neat, n = 0, 1 diverged"


def test_further_columns_of_the_curves_have_their_figures(tmp_path):
    rows = curve([1, 2], links=[3, 4], species=[1, 1], birth_score=[0, 1], learned_score=[2, 3])
    figures = drawn(write(tmp_path, "neat+q", [run(rows)]), write(tmp_path, "td", learner([1])))
    assert [axes.get_ylabel() for axes in figures["network-size"].figure.axes] == [
        "links",
        "species",
    ]
    lines = named_lines(figures["birth-and-learned-scores"])
    assert {label: list(line.get_ydata()) for label, line in lines.items()} == {
        "neat+q, n = 1: after learning": [2, 3],
        "neat+q, n = 1: at birth": [0, 1],
    }


@pytest.mark.parametrize(
    ("champion", "hidden"),
    [
        (network([]), 0),
        (network([(0, 4, 0.0), (4, 3, 0.0), (9, 3, 0.0)]), 2),
        (network([(0, 4, 1), (4, 5, 1), (5, 4, -1), (3, 4, 1), (3, 3, 2)], recurrent=True), 2),
        (network([(i, 20 + o, i - o) for i in range(20) for o in range(16)], 19, 16), 0),
    ],
)
def test_the_best_champion_is_drawn_with_every_link(tmp_path, champion, hidden):
    rows = curve([1], links=[3])
    runs = [run(rows, policy=network([(0, 3, 1)]), test_score=1)]
    condition = write(tmp_path, "neat", [*runs, run(rows, policy=champion, test_score=2)])
    drawing = drawn(condition)[f"champion-{condition.folder.name}"]
    axes = drawing.figure.axes[0]
    *loops, _, hidden_dots, _ = axes.lines
    straight = axes.collections[0].get_segments()
    assert len(straight) + len(axes.patches) + len(loops) == len(champion.links)
    assert len(hidden_dots.get_xdata()) == hidden
    assert drawing.caption.startswith("Seed 1,")

"""The two papers: what each proposes, and which notebooks go with it."""

import re
from dataclasses import dataclass

from paravec.storage.locations import nearest_workspace


@dataclass(frozen=True)
class Paper:
    """A paper, and its folder under notebooks/."""

    folder: str
    name: str
    title: str
    authors: str
    proposes: str  # follows its name. Its links are to the glossary's headings
    main: tuple[str, ...]  # the notebooks of its own tables and figures, in its order
    headlines: tuple[str, ...]  # the order in which the findings take the notebooks

    def appendix(self) -> list[str]:
        """The other notebooks in its folder, by name: our checks, and its rivals."""
        home = nearest_workspace() / "notebooks" / self.folder
        names = {path.stem for path in home.glob("*") if path.suffix in (".py", ".ipynb")}
        return sorted(names - set(self.main))

    def notebooks(self) -> list[str]:
        return [*self.main, *self.appendix()]

    def introduced(self, glossary: str = "") -> str:
        """What it proposes, as a paragraph. `glossary` is the way to that page, if there is one."""
        link = rf"[\1]({glossary}\2)" if glossary else r"\1"
        proposes = re.sub(r"\[(.+?)\]\((#.+?)\)", link, self.proposes)
        return f"**{self.name}** ({self.authors}) {proposes}"


PAPERS = (
    Paper(
        folder="positivization",
        name="Positivization",
        title="Effects of Positivization on the Paragraph Vector Model",
        authors="Gerek et al., 2019",
        proposes=(
            "removes the negative entries from the word and document vectors of the [paragraph "
            "vector model](#pv-dbow). It erases them, or shrinks them in training with an "
            "[L1 or L2 penalty](#l1-and-l2-penalties)."
        ),
        main=("table1_yelp", "table2_newsgroups", "word_tasks", "penalty_strength"),
        headlines=(
            "specification_curve",
            "word_tasks",
            "table1_yelp",
            "table2_newsgroups",
            "penalty_strength",
        ),
    ),
    Paper(
        folder="cluster_driven",
        name="The cluster-driven model",
        title="Cluster-Driven Model for Improved Word and Text Embedding",
        authors="Zhao et al., 2016",
        proposes=(
            "learns a word from its whole text (global context), where [CBOW](#cbow) and "
            "[skip-gram](#skip-gram) see only the words nearby (local context). Its centric form "
            "([CCD](#ccd)) pulls a text's words towards their centre, and its pairwise form "
            "([PCD](#pcd)) towards one another."
        ),
        main=(
            "figure1_clusters",
            "table1_distance_measures",
            "table2_analogy_gain",
            "table3_analogy_models",
            "table4_neighbours",
            "figure3_relatedness",
            "figure4_global_weight",
            "table5_sentiment",
            "table6_count_based",
        ),
        headlines=(
            "table2_analogy_gain",
            "table3_analogy_models",
            "figure4_global_weight",
            "table5_sentiment",
            "table6_count_based",
            "figure3_relatedness",
            "table1_distance_measures",
        ),
    ),
)

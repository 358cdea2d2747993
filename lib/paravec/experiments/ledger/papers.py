"""The two papers: what each proposes, and which notebooks go with it."""

import re
from dataclasses import dataclass, field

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
    # The findings give each topic one bullet, with the headline claims of these notebooks.
    topics: dict[str, tuple[str, ...]] = field(compare=False)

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
            "rids a vector of its negative entries, which some methods cannot use. It erases them, "
            "or discourages them in training with an [L1 or L2 penalty](#l1-and-l2-penalties)."
        ),
        main=("table1_yelp", "table2_newsgroups", "word_tasks", "penalty_strength"),
        topics={
            "Erasing": ("specification_curve", "word_tasks"),
            "Penalties": ("table1_yelp", "table2_newsgroups", "penalty_strength"),
        },
    ),
    Paper(
        folder="cluster_driven",
        name="The cluster-driven model",
        title="Cluster-Driven Model for Improved Word and Text Embedding",
        authors="Zhao et al., 2016",
        proposes=(
            "learns a word from its whole text (global context), where [CBOW](#cbow) sees only the "
            "words nearby (local context). It pulls a text's words towards their centre "
            "([CCD](#ccd)) or towards one another ([PCD](#pcd))."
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
        topics={
            "Analogies": ("table2_analogy_gain", "table3_analogy_models"),
            "Sentiment": ("figure4_global_weight", "table5_sentiment", "table6_count_based"),
            "What is learned": ("figure3_relatedness", "table1_distance_measures"),
        },
    ),
)

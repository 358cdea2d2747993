"""PDC and HDC (Sun et al., ACL 2015), which Zhao et al.'s Table 3 compares with."""

from dataclasses import dataclass
from typing import Any

from paravec.engine import Matrix, Source, Term
from paravec.models import checks
from paravec.models.neural import AveragingModel


@dataclass(eq=False, repr=False, kw_only=True)
class PDC(AveragingModel):
    """The window's mean and the document each predict a word's target-side vector.

    divide_gradient: give each word of a window only its share of the gradient, as the authors'
        code does. False gives each the whole, as word2vec does.
    """

    divide_gradient: bool = True

    _embedding = "contexts"

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"divide_gradient": False} | state)  # the first release had no choice

    def _terms(self) -> list[Term]:
        divided = checks.one_of("divide_gradient", self.divide_gradient, (False, True))
        window = Source.DIVIDED_WINDOW if divided else Source.WINDOW
        return [Term(window, Matrix.CONTEXTS), Term(Source.DOCUMENT, Matrix.CONTEXTS)]

    def _usual_rate(self) -> float:
        return 0.05


class HDC(AveragingModel):
    """The document predicts a word's vector, which predicts the word's contexts."""

    def _terms(self) -> list[Term]:
        return [Term(Source.DOCUMENT, Matrix.WORDS), Term(Source.NEIGHBOUR, Matrix.CONTEXTS)]

    def _usual_rate(self) -> float:
        return 0.025

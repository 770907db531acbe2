"""An item's `written:` block: where its answer stands in a document, and what students call it."""

from pydantic import Field

from autograder.model.strict import Strict


class Element(Strict):
    """An answer may be given as one numbered element of another item's answer, such as `c_2`."""

    symbol: str = Field(min_length=1)
    of: str = Field(description="The other item's id")


class WrittenAnswerSpec(Strict):
    file: str = Field(description="The rubric's name for the document")
    problem: int | None = Field(default=None, ge=0, description="The handout's number for the problem")
    part: str | None = Field(default=None, pattern="^[a-h]$", description="The handout's letter for the part")
    symbols: tuple[str, ...] = Field(default=(), description="What may stand left of the equals sign")
    words: tuple[str, ...] = Field(
        default=(), description="Phrases that announce the answer; `a + b` needs both"
    )
    unless: tuple[str, ...] = Field(default=(), description="Phrases that cancel `words` where both occur")
    ignore: tuple[str, ...] = Field(default=(), description="Phrases in a box's label that rule the box out")
    times: str | None = Field(default=None, min_length=1, description="A variable that may follow the value")
    units: tuple[str, ...] = Field(default=(), description="Words that may follow the value")
    element: Element | None = None

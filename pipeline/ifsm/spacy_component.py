"""The spaCy component `ifsm`, which puts senses and triples on a `Doc`.

spaCy imports this file whenever it starts, so the model is loaded only when a pipeline asks.
"""

from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from ifsm.base.errors import InputError

if TYPE_CHECKING:
    from ifsm.model.model import Model

TOKEN_ATTRIBUTES = ("ifsm_sense", "ifsm_probability", "ifsm_cues")
DOC_ATTRIBUTE = "ifsm_triples"


@Language.factory(
    "ifsm",
    default_config={"model": "runs/default"},
    requires=["token.dep"],
    assigns=[*(f"token._.{name}" for name in TOKEN_ATTRIBUTES), f"doc._.{DOC_ATTRIBUTE}"],
)
def make_component(nlp: Language, name: str, model: str) -> "SenseTagger":
    component = SenseTagger(Path(model).expanduser().absolute())
    _ = component.model.parts  # A wrong folder is named now, and not at the first text.
    return component


class SenseTagger:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for name in TOKEN_ATTRIBUTES:
            Token.set_extension(name, default=None, force=True)
        Doc.set_extension(DOC_ATTRIBUTE, default=None, force=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return SenseTagger, (self.folder,)

    @cached_property
    def model(self) -> "Model":
        from ifsm.model.model import load

        return load(self.folder)

    def __call__(self, doc: Doc) -> Doc:
        from ifsm.corpus.parsing.annotations import annotation_of, converted
        from ifsm.english.grammar.trees import tree_of

        if not doc.has_annotation("DEP"):
            raise InputError("The component `ifsm` needs a tagger and a parser before it.")
        disambiguator, spans = self.model.in_context.disambiguator, list(doc.sents)
        trees = [tree_of(converted(annotation_of(span), "")) for span in spans]
        sentences = disambiguator.reader.parsed(trees)
        for word in disambiguator.of_parsed(sentences):
            # Plain values, so that a Doc can be saved or sent to another process.
            values = word.sense, word.probability, list(map(asdict, word.cues))
            for place in sentences[word.sentence].tokens(word.token):
                for name, value in zip(TOKEN_ATTRIBUTES, values, strict=True):
                    spans[word.sentence][place]._.set(name, value)
        doc._.set(DOC_ATTRIBUTE, [own._asdict() for parsed in sentences for own in parsed.triples])
        return doc

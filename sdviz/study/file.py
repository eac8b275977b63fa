"""A file as a study knows it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class File:
    """`digest` is the SHA-256 of its content. `id` is what a server holds it under, if one does."""

    id: str
    name: str
    digest: str

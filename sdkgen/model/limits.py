"""The limits on a model, from the table that the native code also compiles."""

from dataclasses import dataclass
from pathlib import Path

from sdkgen.model.errors import ModelFileError
from sdkgen.schema.tables import macro_rows


@dataclass(frozen=True)
class Limit:
    most: int
    what: str

    def check(self, count: int, path: Path) -> None:
        if count > self.most:
            raise self.exceeded(path)

    def exceeded(self, path: Path) -> ModelFileError:
        return ModelFileError(
            "LimitExceeded",
            f"'{path}' has more than {self.most} {self.what}. "
            "Check that it is the right file, or simplify or split the model.",
        )


LIMITS = {name: Limit(most, what.decode()) for name, most, what in macro_rows("model_limits")}

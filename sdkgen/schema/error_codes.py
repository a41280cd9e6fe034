"""The error codes of the SDKs."""

import re
from dataclasses import dataclass

from sdkgen.schema.tables import macro_rows


@dataclass(frozen=True)
class ErrorCode:
    identifier: str
    number: int
    meaning: str

    @property
    def name(self) -> str:
        return re.sub(r"(?<=.)(?=[A-Z])", "_", self.identifier).upper()


ERROR_CODES = tuple(
    ErrorCode(identifier, number, meaning.decode())
    for identifier, number, meaning in macro_rows("error_codes")
)

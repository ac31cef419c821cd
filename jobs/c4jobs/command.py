"""What every command does alike: how its help shows arguments, and how it meets a closed pipe."""

import re
import sys
from typing import Any

from typer.core import TyperCommand

_TYPE = re.compile(r" <.*>$")
_NOTE = re.compile(r"  \[(required|x>=\d+)\]$|; (x>=\d+|\d+<=x<=\d+)(?=\]$)")


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [piece.replace("{", "").replace("}", "") for piece in super().collect_usage_pieces(ctx)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Lists the parameters without the Python types and ranges that Typer adds."""
        for kind, heading in (("argument", "Arguments"), ("option", "Options")):
            records = [own.get_help_record(ctx) for own in self.get_params(ctx) if own.param_type_name == kind]
            if rows := [(_TYPE.sub("", name), _NOTE.sub("", text)) for name, text in filter(None, records)]:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def invoke(self, ctx: Any) -> Any:
        """Typer keeps quiet about a closed pipe, but only if that shows before the interpreter ends."""
        try:
            return super().invoke(ctx)
        finally:
            if sys.stdout:
                sys.stdout.flush()

"""What every command does alike: how its help lists the parameters, and how it meets a closed pipe."""

import sys
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperOption


class Command(TyperCommand):
    """Its help is made of what each parameter declares, as Typer's own layout adds Python types and ranges."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(_in_usage(own) for own in self.params if isinstance(own, TyperArgument))]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        parameters = self.get_params(ctx)
        arguments = [(own.display_name_raw, own.help or "") for own in parameters if isinstance(own, TyperArgument)]
        options = [
            (record[0], _with_default(own))
            for own in parameters
            if isinstance(own, TyperOption) and (record := own.get_help_record(ctx))
        ]
        for heading, rows in (("Arguments", arguments), ("Options", options)):
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def invoke(self, ctx: Any) -> Any:
        """Typer keeps quiet about a closed pipe, but only if that shows before the interpreter ends."""
        try:
            return super().invoke(ctx)
        finally:
            if sys.stdout:
                sys.stdout.flush()


def _in_usage(argument: TyperArgument) -> str:
    name = argument.display_name_raw if argument.required else f"[{argument.display_name_raw}]"
    return name if argument.nargs == 1 else f"{name}..."


def _with_default(option: TyperOption) -> str:
    shown = option.show_default and not option.is_flag and option.default not in (None, "")
    return f"{option.help}  [default: {option.default}]" if shown else option.help or ""

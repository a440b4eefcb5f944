"""Writes the command reference from the commands' own help: python docs/reference.py"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from fieldrank.cli import cli

PAGE = Path(__file__).with_name("commands.md")
_FORMAT = "`--format [table|csv|json]`"
_HEAD = f"""# Commands

`fieldrank COMMAND --help` prints the same with an example, and `fieldrank --version` the version. Every
command takes `--home DIRECTORY`, [the database's folder](server.md#settings), and every one that prints a
table takes {_FORMAT}. An option that ends in `...` may be repeated.
`python docs/reference.py` writes this page.

## Shared options

These mean the same wherever a command "takes" them.
"""


def contexts(command: click.Command = cli, parent: click.Context | None = None) -> Iterator[click.Context]:
    context = click.Context(command, parent, command.name, **command.context_settings)
    yield context
    for _, subcommand in sorted(getattr(command, "commands", {}).items()):
        yield from contexts(subcommand, context)


def options(context: click.Context) -> dict[str, str]:
    """A line for each option, by its name."""
    lines = {}
    for option in context.command.params:
        if isinstance(option, click.Option) and (record := option.get_help_record(context)):
            default = f" Default: {option.default}." if option.show_default else ""
            usage = record[0] + "..." * option.multiple
            lines[option.opts[-1]] = f"- `{usage}` {option.help}{default}{' Required.' * option.required}\n"
    return {name: line for name, line in lines.items() if _FORMAT not in line}


def shared_options(commands: list[click.Context]) -> dict[str, str]:
    """Each option that several commands have. Of its meanings, that one which saves most repetition."""
    counts = Counter(option for each in commands for option in options(each).items())
    repeated = sorted((each for each in counts if counts[each] > 1), key=lambda it: counts[it] * len(it[1]))
    return dict(sorted(dict(repeated).items(), key=lambda option: option[0].lstrip("-")))


def section(context: click.Context, shared: dict[str, str], commands: list[click.Context]) -> str:
    command, lines = context.command, options(context)
    arguments = [piece for each in command.params for piece in each.get_usage_pieces(context)]
    text = " ".join((command.help or "").partition("\b")[0].split())
    head = f"\n## `{' '.join([name(context), *arguments])}`\n\n{text}"
    first = next(each for each in commands if options(each) == lines)
    if first is not context and len(lines) > 5:
        return f"{head} Takes the options of `{name(first)}`.\n"
    taken = [option for option, line in lines.items() if shared.get(option) == line]
    takes = f" Takes {', '.join(f'`{option}`' for option in taken)}." * bool(taken)
    own = "".join(line for option, line in lines.items() if option not in taken)
    return f"{head}{takes}\n" + f"\n{own}" * bool(own)


def name(context: click.Context) -> str:
    return context.command_path.removeprefix("fieldrank ")


def reference() -> str:
    commands = [each for each in contexts() if getattr(each.command, "invoke_without_command", True)]
    shared = shared_options(commands)
    return "".join([_HEAD, "\n", *shared.values(), *(section(each, shared, commands) for each in commands)])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")

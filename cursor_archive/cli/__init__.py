"""The command line: it parses, calls and prints. Commands import their work late, so `--help` is quick."""

import io
import sys

import click

from cursor_archive.cli import blaming, exporting, guarding, reading, searching
from cursor_archive.cli import init_command as team
from cursor_archive.cli.terminal import fail
from cursor_archive.support.errors import CursorArchiveError
from cursor_archive.support.garbage import collect_seldom


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        for stream in (sys.stdout, sys.stderr):
            # A Windows code page cannot show every title.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")
        collect_seldom()
        try:
            return super().invoke(ctx)
        except CursorArchiveError as error:
            fail(str(error), error.exit_status)
        except BrokenPipeError:
            raise
        except OSError as error:
            fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 2)


@click.group(
    "cursor-archive",
    cls=_Commands,
    commands=[
        exporting.build,
        exporting.export,
        exporting.serve,
        reading.list_,
        reading.show,
        searching.search,
        blaming.blame,
        blaming.commits,
        guarding.check,
        guarding.scrub,
        guarding.private,
        guarding.remove,
        team.init,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="cursor-archive", message="%(package)s %(version)s")
def main() -> None:
    """Keep and publish AI coding sessions, as Markdown pages and a searchable site.

    \b
    cursor-archive build --open           every session on this machine
    cursor-archive build --demo --open    invented sessions; needs no agent

    Options come from the cursor-archive block in mkdocs.yml, if there is one. Flags override them.
    """

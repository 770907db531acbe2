"""`grade similarity`."""

from pathlib import Path

import click

from autograder.cli import options
from autograder.model.errors import UsageError
lazy from autograder.cli.output import print_notices, print_text
lazy from autograder.reports.formatting import format_count
lazy from autograder.results.archive import get_rubric_path
lazy from autograder.results.current_grades import read_current_reports
lazy from autograder.results.output_directory import OutputDirectory
lazy from autograder.rubric.contents import read_directory_files
lazy from autograder.rubric.load import load_assignment
lazy from autograder.similarity.pairs import ClassComparison, read_work, select_sources
lazy from autograder.similarity.publish import publish_pairs

MAX_PRINTED_PAIRS = 20


@click.command("similarity")
@click.option(
    "--rubric",
    type=click.Path(path_type=Path),
    help="The rubric, whose starter is not compared.  [default: the one that graded OUT]",
)
@options.out
def command(rubric: Path | None, out: Path) -> None:
    """List the pairs of graded submissions that are more alike than the rest. Changes no score."""
    output_directory, works, titles = OutputDirectory(out), [], set()
    for report in read_current_reports(output_directory):
        works.append(read_work(output_directory, report))
        titles.add(report.assignment)
    assignment = load_assignment(rubric or get_rubric_path(output_directory) or Path("rubric.yaml"))
    title, starter = assignment.rubric.title, assignment.rubric.starter
    if title not in titles:
        raise UsageError(
            f"{assignment.path} is for {title!r}, but {out} holds {min(titles)!r}. Pass --rubric."
        )
    starter_files = read_directory_files(assignment.directory / starter) if starter else {}
    comparison = ClassComparison(works, select_sources(starter_files))
    pairs = comparison.find_pairs()
    publish_pairs(output_directory, title, comparison, pairs)
    print_notices({"No code to compare": [work.student for work in works if not work.sources]})
    for pair in pairs[:MAX_PRINTED_PAIRS]:
        evidence = "; ".join(evidence.description for evidence in pair.evidence)
        print_text(f"{pair.score:.2f}  {pair.first.student} and {pair.second.student}: {evidence}")
    print_text(
        f"Listed {format_count(len(pairs), 'pair')} among {format_count(len(works), 'submission')} in "
        f"{out / 'similarity.csv'} and {out / 'similarity.html'}. Similarity is not proof of copying."
    )

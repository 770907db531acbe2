"""Draws stored figures and PDF pages, and extracts PDF text, in the sandbox. Results are cached on disk."""

import json
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder import written
from autograder.execution.figures import draw_figure
from autograder.model.errors import UsageError
from autograder.results.output_directory import OutputDirectory, write_atomically
from autograder.sandbox import Sandbox

type _Extractor = Callable[[Sandbox, bytes], bytes | None]


class SandboxRenderer:
    """Starts one sandbox at first use. Each method returns None or nothing for a file that it cannot open."""

    def __init__(self, output_directory: OutputDirectory) -> None:
        self._output_directory = output_directory
        self._cache_directory = output_directory.root.absolute() / "pages"
        self._sandbox: Sandbox | None = None
        self._executor = ThreadPoolExecutor(1)
        self._failed: set[Path] = set()

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)
        if self._sandbox:
            self._sandbox.close()

    def render_page(self, blob: str, page: int) -> Path | None:
        """Return the path of a PNG of `page` (from 1) of the PDF `blob`."""

        def render_png(sandbox: Sandbox, content: bytes) -> bytes | None:
            if not (rendered := written.render_page(sandbox, content, page)):
                return None
            write_atomically(self._cache_directory / f"{blob}.count", str(rendered[1]).encode())
            return rendered[0]

        return self._get_cached(blob, f"-{page}.png", render_png)

    def render_figure(self, blob: str) -> Path | None:
        """Return the path of a PNG of the stored figure `blob`."""
        return self._get_cached(blob, ".png", draw_figure)

    def count_pages(self, blob: str, page: int) -> int | None:
        """Return the page count of the PDF `blob`. If it is not yet known, `page` is rendered to learn it."""
        path = self._cache_directory / f"{blob}.count"
        if not path.exists() and not self.render_page(blob, page):
            self.render_page(blob, 1)
        return int(path.read_bytes()) if path.exists() else None

    def read_page_texts(self, blob: str) -> list[str]:
        """Return the typeset text of each page of the PDF `blob`."""

        def extract_texts(sandbox: Sandbox, content: bytes) -> bytes:
            document = written.extract_document(sandbox.run, content)
            return json.dumps([page.text for page in document.pages]).encode()

        path = self._get_cached(blob, ".json", extract_texts)
        return list(json.loads(path.read_bytes())) if path else []

    def _get_cached(self, blob: str, suffix: str, extract: _Extractor) -> Path | None:
        path = self._cache_directory / f"{blob}{suffix}"
        if not path.exists():
            self._executor.submit(self._write_cache, blob, path, extract).result()
        return path if path.exists() else None

    def _write_cache(self, blob: str, path: Path, extract: _Extractor) -> None:
        if path.exists() or path in self._failed:
            return
        try:
            self._sandbox = self._sandbox or Sandbox(private=[self._output_directory.root])
            if content := extract(self._sandbox, self._output_directory.get_blob_path(blob).read_bytes()):
                write_atomically(path, content)
                return
        except (UsageError, RuntimeError, OSError) as error:  # Reviewing goes on without a sandbox.
            logging.getLogger(__name__).warning("%s cannot be drawn. %s", path.name, error)
        self._failed.add(path)

"""The XML parts inside a .docx file."""

import io
import posixpath
import zipfile
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from polarqa.documents.formats.detect import REFUSALS
from polarqa.documents.formats.markup import UnreadableError

MAX_UNPACKED_BYTES = 200_000_000

_OTHER_PACKAGES = {"xl/workbook.xml": ".xlsx", "ppt/presentation.xml": ".pptx", "content.xml": ".odt"}


class Package:
    """Names lose their namespaces, which differ between Word's usual and strict forms of the same markup."""

    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        self._unpacked_bytes = 0
        names = set(self._archive.namelist())
        for name in names & _OTHER_PACKAGES.keys():
            is_spreadsheet = b"opendocument.spreadsheet" in content[:100]
            raise UnreadableError(REFUSALS[".ods" if is_spreadsheet else _OTHER_PACKAGES[name]])
        if "_rels/.rels" not in names:
            raise UnreadableError("is a zip archive, not a document. Unpack it first.")
        main = self._links("")["officeDocument"][0]
        self._linked = self._links(main) if self._links_part(main) in names else {}
        self.document = self._parse(main)

    def parts(self, kind: str) -> list[Element]:
        """Such as the "styles", or every "footer"."""
        return [self._parse(name) for name in self._linked.get(kind, [])]

    @staticmethod
    def _links_part(name: str) -> str:
        folder, file = posixpath.split(name)
        return posixpath.join(folder, "_rels", f"{file}.rels")

    def _links(self, name: str) -> dict[str, list[str]]:
        links: dict[str, list[str]] = {}
        for link in self._parse(self._links_part(name)):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), link.attrib["Target"]))
            links.setdefault(posixpath.basename(link.attrib["Type"]), []).append(target.lstrip("/"))
        return links

    def _parse(self, name: str) -> Element:
        # zipfile stops at the declared size, so an archive gains nothing by understating it.
        self._unpacked_bytes += self._archive.getinfo(name).file_size
        if self._unpacked_bytes > MAX_UNPACKED_BYTES:
            raise UnreadableError(f"is over the limit of {MAX_UNPACKED_BYTES // 10**6} MB when unpacked. Split it.")
        with self._archive.open(name) as part:
            root = ElementTree.parse(part).getroot()
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            if element.keys():
                element.attrib = {key.rpartition("}")[2]: text for key, text in element.items()}
        return root


def value(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get("val", "true")


def is_on(element: Element, path: str) -> bool:
    return value(element, path) in ("true", "1", "on")

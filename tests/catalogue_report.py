"""Compare the shipped catalogues with the messages in the code: `python -m tests.catalogue_report`."""

import json
import sys

from quizgen.core.catalogue_files import LOCALE_DIRECTORY, parse_entries
from quizgen.core.file_io import read_source
from quizgen.core.message_extraction import extract_messages


def list_differences(path):
    """Return a line for each message that the catalogue at `path` lacks, and for each entry that is stale."""
    entries, messages = parse_entries(read_source(path)), extract_messages()
    missing = [
        f"{path.name}: missing {json.dumps(message.key, ensure_ascii=False)}"
        + (f" (plural: {message.plural})" if message.plural else "")
        + f" from {file}"
        for message, file in messages.items()
        if message.key not in entries
    ]
    keys = {message.key for message in messages}
    return missing + [
        f"{path.name}:{node.location.line}: stale {key}" for key, node in entries.items() if key not in keys
    ]


if __name__ == "__main__":
    differences = [line for path in sorted(LOCALE_DIRECTORY.glob("*.yml")) for line in list_differences(path)]
    print("\n".join(differences) or "Every catalogue is complete.")
    sys.exit(bool(differences))

"""Merging and dropping labels, as `data.label_as` says."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from restyle.corpora.dataset import Origin
from restyle.corpora.records import Record, label_key


class Relabelling:
    """A label is changed once, so two may swap their names."""

    def __init__(self, label_as: Mapping[str, str | None] | None) -> None:
        self.new = {label_key(old): (new or "").strip() for old, new in (label_as or {}).items()}
        self.rows: Counter[str] = Counter()

    def applied(self, records: Iterable[Record]) -> Iterator[Record]:
        return filter(None, map(self._changed, records)) if self.new else iter(records)

    def _changed(self, record: Record) -> Record | None:
        old = label_key(record.label)
        if old in self.new:
            self.rows[old] += 1
            if not self.new[old]:
                return None
        label, target = self.new.get(old, record.label), self.new.get(label_key(record.target), record.target)
        # A reference is of no use if its style is now dropped, or is the row's own.
        is_spent = label_key(record.target) in self.new and label_key(target) in ("", label_key(label))
        return record._replace(label=label, target=target, references=() if is_spent else record.references)

    def report(self, origin: Origin) -> None:
        dropped = sum(count for old, count in self.rows.items() if not self.new[old])
        if dropped and origin.rows:
            origin.rows |= {"read": origin.rows["read"] + dropped, "dropped_label": dropped}
        if unused := [old for old in self.new if old not in self.rows]:
            origin.warnings.append(f"--label-as names {', '.join(map(repr, unused))}, which no row has")

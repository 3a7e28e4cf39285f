"""Filling a new study from its zip."""

import secrets
from collections import Counter
from functools import partial
from hashlib import sha256
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError

from annotate.consensus.models import Ruling
from annotate.exports.files import stored_chunks
from annotate.imports.plan import ANY_TEXT, NOTHING
from annotate.imports.recordings import STORED_NAME, store_recording, unpack_recording
from annotate.items.actions import NewItem, add_items, check_item
from annotate.items.models import MAX_TEXT_LENGTH, Item
from annotate.people.models import Member
from annotate.questions.kinds.text import Text
from annotate.questions.question import Content
from annotate.queue.budget import recount_purse
from annotate.queue.models import Answer, Lease
from annotate.snapshots.datasheet import data_sheet
from annotate.snapshots.frozen import STORED_FILES, Frozen
from annotate.snapshots.models import CHOICES, Snapshot
from annotate.studies.models import Study
from annotate.studies.revisions import changing
from annotate.transfer import layout
from annotate.transfer.unpacking import Archive
from mlcore.batches import batches
from mlcore.errors import InputError
from mlcore.tables.votes.work import SHAPE_ERRORS
from moodcrowd.database import add_to_rows, insert_rows, json_text, time_value

ANSWER_COLUMNS = ["study_id", "item_id", "member_id", "hidden", "superseded", "source", "surplus"]
ANSWER_COLUMNS += ["seconds", "created_at", "values"]


def restore_study(study: Study, archive: Archive) -> dict[str, Any]:
    """`study` is new and empty. If this fails, the caller deletes it."""
    restorer = Restorer(study, archive)
    try:
        restorer.write()
    except IntegrityError:
        raise InputError("The study's zip lists an annotator, answer or ruling twice.") from None
    items, answers = len(restorer.items), len(restorer.answers)
    message = (
        f"Imported the study, with its items ({items:,}) and answers ({answers:,}). "
        "Links and tokens are not carried over: make new ones for your annotators."
    )
    return {"message": message, "items": items, "answers": answers, "layout": "study", "notes": []}


class Restorer:
    def __init__(self, study: Study, archive: Archive) -> None:
        self.study, self.archive = study, archive
        self.contents: dict[str, Content] = {}
        self.recordings: set[str] = set()
        self.sample: list[str] = []
        # A text question's limit may have been lowered since it was answered.
        self.relaxed = {
            question.name: question.model_copy(update={"max_length": MAX_TEXT_LENGTH})
            for question in study.questionnaire.of_kind(Text)
        }
        self.questionnaire = study.questionnaire
        self.items = archive.each(layout.ItemRow, self.item)
        members = archive.each(
            layout.MemberRow, lambda row: Member(study=study, **row.model_dump())
        )
        self.member_list, self.members = members, {member.pseudonym: member for member in members}
        self.answers = archive.each(layout.AnswerRow, self.answer)
        self.rulings = archive.each(layout.RulingRow, self.ruling)
        self.passes = archive.each(
            layout.PassRow, lambda row: (row, self.member(row.member, row.item))
        )
        self.snapshots = archive.each(layout.SnapshotRow, self.snapshot)

    def clean(self, key: str, values: dict[str, Any]) -> dict[str, Any]:
        if (content := self.contents.get(key)) is None:
            raise InputError(f"there is no item {key[:60]!r}.")
        content = ANY_TEXT if content == NOTHING else content
        return {
            name: (self.relaxed.get(name) or self.questionnaire[name]).from_cell(value, content)
            for name, value in values.items()
        }

    def member(self, pseudonym: str, item: str) -> Member:
        self.clean(item, {})
        if pseudonym not in self.members:
            raise InputError(f"there is no annotator {pseudonym[:40]!r}.")
        return self.members[pseudonym]

    def item(self, row: layout.ItemRow) -> NewItem:
        if row.key in self.contents:
            raise InputError(f"the item {row.key[:60]!r} is there twice.")
        audio = row.audio and self.recording(row.audio)
        self.contents[row.key] = content = Content(row.text, audio, row.clip_start, row.clip_end)
        truth = self.clean(row.key, row.truth or {}) or None
        check_item(item := NewItem(row.key, *content, truth, row.extra, row.role.value))
        if row.in_sample:
            self.sample.append(row.key)
        return item

    def recording(self, name: str) -> str:
        """It keeps its name, on which the splits and the snapshots rely."""
        if not STORED_NAME.fullmatch(name):
            raise InputError(f"{name[:60]!r} is not the name of a study's audio.")
        if name not in self.recordings:
            found = unpack_recording(name, partial(self.archive.open, name), self.archive.scratch)
            store_recording(self.study, found._replace(name=name))
            found.path.unlink()
            self.recordings.add(name)
        return f"{self.study.folder}/{name}"

    def answer(self, row: layout.AnswerRow) -> tuple[Any, ...]:
        member, values = self.member(row.member, row.item), self.clean(row.item, row.values)
        hidden = member.status == Member.Status.EXCLUDED
        return (
            *(row.item, member, hidden, row.superseded, row.source.value, row.surplus),
            *(row.seconds, time_value(row.created_at), json_text(values)),
        )

    def ruling(self, row: layout.RulingRow) -> tuple[str, Ruling]:
        value = self.clean(row.item, {row.question: row.value})[row.question]
        ruling = Ruling(value=value, **row.model_dump(exclude={"item", "reviewer", "value"}))
        if row.crowd_value is not None:
            self.clean(row.item, {row.question: row.crowd_value})
        ruling.reviewer = self.members.get(row.reviewer or "")
        return row.item, ruling

    def snapshot(self, row: layout.SnapshotRow) -> Snapshot:
        choices = {name: row.choices[name] for name in CHOICES if name in row.choices}
        folder = f"{self.study.folder}/snapshots/{secrets.token_hex(8)}"
        own = row.model_dump(exclude={"choices"})
        snapshot, digest = Snapshot(study=self.study, folder=folder, **choices, **own), sha256()
        try:
            snapshot.clean_fields()
            for name in STORED_FILES:
                with self.archive.open(f"snapshots/{snapshot.name}/{name}") as file:
                    default_storage.save(f"{folder}/{name}", File(file))
            data_sheet(Frozen(snapshot))
        except (ValidationError, ZeroDivisionError, *SHAPE_ERRORS):
            raise InputError("this snapshot is damaged.") from None
        for name in STORED_FILES[:2]:
            for chunk in stored_chunks(f"{folder}/{name}"):
                digest.update(chunk)
        if digest.hexdigest() != snapshot.content_hash:
            raise InputError("this snapshot's files do not match its hash.")
        return snapshot

    def write(self) -> None:
        study = self.study
        with changing(study):
            study.columns = self.archive.header.columns
            study.save(update_fields=["columns"])
            add_items(study, self.items)
            ids = dict(study.items.values_list("key", "pk"))
            for keys in batches(self.sample):
                study.items.filter(key__in=keys).update(in_sample=True)
            Member.objects.bulk_create(self.member_list)
            rows = [(study.pk, ids[key], member.pk, *rest) for key, member, *rest in self.answers]
            insert_rows(Answer, ANSWER_COLUMNS, rows)
            counted = (
                item for _, item, _, hidden, superseded, *_ in rows if not (hidden or superseded)
            )
            add_to_rows(Item, "answered", Counter(counted))
            for key, ruling in self.rulings:
                ruling.item_id = ids[key]
            Ruling.objects.bulk_create(ruling for _, ruling in self.rulings)
            Lease.objects.bulk_create(
                Lease(
                    member=member,
                    item_id=ids[row.item],
                    holds_slot=False,
                    expires_at=row.issued_at,
                    **row.model_dump(exclude={"item", "member"}),
                )
                for row, member in self.passes
            )
            Snapshot.objects.bulk_create(self.snapshots)
            recount_purse(study)

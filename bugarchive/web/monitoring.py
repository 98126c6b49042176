"""What an operator watches: the site's health, as JSON at /healthz and for Prometheus."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from typing import Any

from django.db import Error as DatabaseFault
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.http import require_safe
from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from bugarchive.archive.ingest.faults import set_aside
from bugarchive.archive.models import Archive, DirtyBug, Message
from bugarchive.archive.queries.freshness import newest_mail, source_contacts
from bugarchive.archive.storage.isolation import consistent_reads
from bugarchive.search.index import index_status
from bugarchive.web.middleware import NO_DATABASE, without_snapshot

PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8"
REQUEST_SECONDS = Histogram(
    "bugarchive_request_seconds",
    "Time taken to answer a request",
    ["route", "status"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    registry=None,
)


def _figure(meaning: str) -> Any:
    """A field of Health that is also a gauge."""
    return field(metadata={"meaning": meaning})


@dataclass(frozen=True, slots=True)
class SourceAge:
    """One entry of Health's `sources`. The age is None if the source has never answered."""

    kind: str
    source: str
    last_answer: datetime | None
    last_answer_age_seconds: int | None


@dataclass(frozen=True, slots=True)
class Health:
    """The figures that show whether the archive keeps up. Its fields are the keys of /healthz."""

    last_mail_age_seconds: int | None = _figure("Since the date of the newest bugmail")
    last_stored_age_seconds: int | None = _figure("Since any message was last stored")
    unfolded_bugs: int = _figure("Bugs whose new mail waits to be read")
    held_bugs: int = _figure("Bugs that bugarchive failed to read, and left as they were")
    messages_set_aside: int = _figure("Messages that gave no bug through a fault in bugarchive")
    index_ready: bool = _figure("Whether searches are answered")
    index_lag_bugs: int = _figure("Bugs that the search index lacks or holds in an older state")
    index_stuck: bool = _figure("Whether the index lags with nobody at work on it")
    needs_rebuild: bool = _figure("Whether another version derived the bugs")
    sources: tuple[SourceAge, ...] = ()

    @property
    def error(self) -> str | None:
        """Why the site's answers are going stale, if they are."""
        if self.index_stuck:
            return "the search index is behind, and nothing is updating it"
        if self.held_bugs:
            return "new mail on some bugs could not be read: run bugarchive doctor"
        return None


def read_health() -> Health | None:
    """None if the database does not answer."""
    try:
        with consistent_reads():
            stored = Message.objects.order_by("-pk").values_list("received", flat=True).first()
            index = index_status()
            return Health(
                last_mail_age_seconds=_age(newest_mail()),
                last_stored_age_seconds=_age(stored),
                unfolded_bugs=DirtyBug.objects.count(),
                held_bugs=DirtyBug.objects.exclude(fault=None).count(),
                messages_set_aside=set_aside().count(),
                index_ready=index.is_ready,
                index_lag_bugs=index.lag,
                index_stuck=index.is_stuck,
                needs_rebuild=Archive.current().needs_rebuild,
                sources=tuple(
                    SourceAge(each.kind, each.name, each.answered, _age(each.answered))
                    for each in source_contacts()
                ),
            )
    except DatabaseFault:
        return None


def _age(moment: datetime | None) -> int | None:
    return max(0, int((timezone.now() - moment).total_seconds())) if moment else None


@without_snapshot
@require_safe
def health_page(request: HttpRequest) -> HttpResponse:
    health = read_health()
    figures = asdict(health) if health else {}
    if error := health.error if health else NO_DATABASE:
        return JsonResponse({"ok": False, "error": error, **figures}, status=503)
    return JsonResponse({"ok": True, **figures})


@without_snapshot
@require_safe
def metrics_page(request: HttpRequest) -> HttpResponse:
    registry = CollectorRegistry()
    registry.register(_HealthGauges())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:  # Under `serve`: the sum over all its workers.
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REQUEST_SECONDS)
    return HttpResponse(generate_latest(registry), content_type=PROMETHEUS_TEXT)


class _HealthGauges(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        health = read_health()
        is_ok = health is not None and not health.error
        yield GaugeMetricFamily("bugarchive_ok", "Whether /healthz says ok", is_ok)
        yield GaugeMetricFamily("bugarchive_database_up", "Whether it answers", bool(health))
        if health is None:
            return
        for figure in fields(health):
            if figure.metadata and (value := getattr(health, figure.name)) is not None:
                yield GaugeMetricFamily(
                    f"bugarchive_{figure.name}", figure.metadata["meaning"], value
                )
        yield _source_gauge(health.sources)


def _source_gauge(sources: tuple[SourceAge, ...]) -> GaugeMetricFamily:
    name, meaning = "bugarchive_source_last_answer_age_seconds", "Since a source last answered"
    gauge = GaugeMetricFamily(name, meaning, labels=["kind", "source"])
    # Two logins to one server share a name, and Prometheus refuses a series that comes twice.
    ages: dict[tuple[str, str], int] = {}
    for each in sources:
        if (age := each.last_answer_age_seconds) is not None:
            ages[each.kind, each.source] = min(age, ages.get((each.kind, each.source), age))
    for labels, age in ages.items():
        gauge.add_metric(labels, age)
    return gauge


class TimingMiddleware:
    """Counts each request's time by its route's name, so that nothing a visitor typed is kept."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = self.get_response(request)
        route = request.resolver_match
        name = route.view_name if route and route.url_name else "other"
        REQUEST_SECONDS.labels(name, response.status_code).observe(time.perf_counter() - start)
        return response

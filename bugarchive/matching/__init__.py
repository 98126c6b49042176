"""Match build logs against the archive's bugs. It reads the database, not the full-text index."""

from bugarchive.gcc.answer.branches import BranchFix
from bugarchive.gcc.answer.wording import Answer, Standing
from bugarchive.matching.duplicates import DuplicateGroup, LikelyDuplicates, likely_duplicates
from bugarchive.matching.failures import FailureMatch, FailureVerdict
from bugarchive.matching.logs import LogBatch, LogReading, read_logs
from bugarchive.matching.match import (
    MAX_LOG_BYTES,
    CrashMatch,
    Hints,
    LogMatch,
    LogTooLarge,
    log_text,
    looks_like_crash,
    match_log,
    match_single,
)
from bugarchive.matching.related import SameCrash, same_crash_bugs
from bugarchive.matching.results import Result
from bugarchive.matching.sites import (
    CrashSite,
    bugs_at,
    count_crash_sites,
    crash_site,
    top_crash_sites,
)
from bugarchive.matching.table import LogGroup, LogTable, match_logs
from bugarchive.matching.verdicts import Verdict

__all__ = [
    "MAX_LOG_BYTES",
    "Answer",
    "BranchFix",
    "CrashMatch",
    "CrashSite",
    "DuplicateGroup",
    "FailureMatch",
    "FailureVerdict",
    "Hints",
    "LikelyDuplicates",
    "LogBatch",
    "LogGroup",
    "LogMatch",
    "LogReading",
    "LogTable",
    "LogTooLarge",
    "Result",
    "SameCrash",
    "Standing",
    "Verdict",
    "bugs_at",
    "count_crash_sites",
    "crash_site",
    "likely_duplicates",
    "log_text",
    "looks_like_crash",
    "match_log",
    "match_logs",
    "match_single",
    "read_logs",
    "same_crash_bugs",
    "top_crash_sites",
]

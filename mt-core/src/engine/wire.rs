//! The form of the messages between a test and its child process. Both ends are the same
//! binary, so it is free to change.

use super::target::Place;
use super::worker::{Briefing, Reply, Request};
use crate::case::Policy;
use crate::choice::{Choice, Float, Int, Opaque, Patch, Record, Role};
use crate::codec::{json_enums, json_structs};
use crate::model::{
    Attempts, Blame, Calls, Detail, Ending, Event, Evidence, Extent, FailedClaim, FatalStep, Label,
    Notes, Outputs, Pinned, Plan, Sign, SignKind, Stale, Step, Stored, Trace, Trial,
};

json_structs! {
    Place { control, attempt, is_replaced }
    Briefing { policy, max_calls, calls }
    Policy { judges_errors, may_record, previews }
    Calls { function, count, timed, seconds, longest, input_tokens, output_tokens }
    Request { plan, detail, fatal_step }
    FatalStep { number, ending }
    Step { position, text }
    Record { inputs, draws }
    Int { value, low, high, role }
    Float { value, low, high, single }
    Opaque { feed, steps, open, patches, patchable, magnitudes }
    Patch { position, words }
    Pinned { inputs, draws, drawn, hangs_for }
    Stored { name, json, choices, shown, steps }
    Trial { ending, notes }
    Notes { record, trace, sides, claim, backtrace, stored, drawn, fixture, compares_noise, causes, steps, stale, tries, labels }
    Trace { lines, omitted }
    FailedClaim { text, place }
    Attempts { subject, tried, failed, first_error, advice }
    Evidence { signs, labels, attempts, origins, answers, refusals, outputs, extent }
    Outputs { function, empty, others }
    Sign { kind, subject, seen, output }
    Label { name, held, violated, required }
    Extent { fixtures, examples, sampled }
}

json_enums! {
    Reply { Event(event), Done { trial, evidence } }
    Event {
        SettingUp, SetUp, Tries(tries), Input(choices), Stored(input), Draw(choices), Drawn(json),
        Line(line), Cause(key), Step(step), InStep(number), Stale(change), Called(function), Returned { function, seconds }
    }
    Plan { Fresh { seed, index, attempt, round }, Replay { record, redraw }, Extend { record, seed }, Pinned(pin), Example { number, seed } }
    Stale { Value(input), Choices(input), Step }
    Detail { Ending, Record, Values, Inputs }
    Choice { Int(int), Float(float), List { items, min }, Group { items, label }, Opaque(opaque), Text(text) }
    Role { Number, Char, Count, Index, Rank, Site }
    Ending {
        Held, TimedOut, OutOfCalls, Discarded { reason }, Violated { explanation },
        Panicked { blame, message, place }, Errored { message }, Crashed { cause },
        Unusable { message }
    }
    Blame { Function, Generator, Comparator }
    SignKind {
        InputChanged, OutputVaried, AnyOutputVaried, SetHadElements, OutputBeyondTolerance,
        DroppedCallChanged, PartAccepted, StepTaken, StepErrorChecked, ResultCompared, RuleApplied
    }
}

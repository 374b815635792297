"""Runs the trials of "Check this device" and shows what they found. Fetched only at #check."""

import json

from pendweb.web.page.browser import Js, document, find, listen, scripts, send, settled, spawn, to_js, window
from pendweb.web.page.camera_access import ADVICE, CameraError, device_id, open_camera, release, watch
from pendweb.web.page.check_verdicts import TRIALS, Facts, Finding, frame_facts, judge, report, verdict
from pendweb.web.page.language import phrase, speaker
from pendweb.web.page.surroundings import is_framed, is_in_app

# A first visit has 13 MB to download. The camera and check.js have limits of their own.
LONGEST_START_S, LONGEST_SAMPLE_S, LONGEST_ANSWER_S = 90, 45, 15


class TrialError(Exception):
    """Its one argument is the failure, as the report names it."""


class DeviceCheck:
    def __init__(self, trials: Js) -> None:
        self._trials = trials
        self._video, self._picture, self._turned = find("#check-camera"), find("#check-picture"), find("#check-turned")
        self._stream: Js = None
        self._frames: Js = None
        self._attempt = 0
        self._device: Facts = {}
        self._results: dict[str, Facts] = {}
        self._noted: Facts = {}
        listen("#check-again", "click", lambda _: self.start())
        listen("#check-copy", "click", lambda _: spawn(self._copy()))
        listen(self._turned, "change", lambda _: self._note_turn())

    def start(self) -> None:
        self.stop()
        send("check", "Closed")  # a trial that ran out of time has left its work there
        self._results, self._noted = {}, {}
        for trial in TRIALS:
            self._show(trial, Finding("waiting", "…"))
        _write(find("#check-verdict"), Finding("running", phrase("Checking. Allow the camera if the browser asks.")))
        find("#check-result").hidden = True
        find("#check-report").textContent = find("#check-copied").textContent = ""
        spawn(self._run(self._attempt))

    def stop(self) -> None:
        self._attempt += 1
        self._release_camera()
        self._picture.hidden, self._turned.checked = True, False

    def note(self, facts: Js, _: Js) -> None:
        """The engine's answer."""
        self._noted = _plain(facts)

    async def _run(self, attempt: int) -> None:
        self._device = _plain(await self._trials.describeDevice())
        self._device.update({"framed": is_framed(), "in_app": is_in_app()})
        for trial in TRIALS:
            if attempt != self._attempt:
                return
            self._show(trial, Finding("running", phrase("Trying…")))
            facts = await self._try(trial, attempt)
            if attempt != self._attempt:
                return
            self._results[trial] = facts
            self._show(trial, judge(trial, facts))
        self._conclude()

    async def _try(self, trial: str, attempt: int) -> Facts:
        started_s = _now_s()
        try:
            facts: Facts = await getattr(self, "_" + trial)(attempt)
        except CameraError as error:
            facts = {"failure": error.args[0], "advice": ADVICE[error.args[0]]}
        except TrialError as error:
            facts = {"failure": error.args[0]}
        except Exception as error:  # a report matters most on the device where something unforeseen happens
            facts = {"failure": repr(error)}
        if attempt == self._attempt:
            self._release_camera()
        facts["took_s"] = _now_s() - started_s
        return facts

    async def _storage(self, _: int) -> Facts:
        return _plain(await _outcome(self._trials.tryStorage()))

    async def _videos(self, _: int) -> Facts:
        return _plain(await _outcome(self._trials.tryVideos()))

    async def _engine(self, _: int) -> Facts:
        has_failed = document.body.dataset.engine == "failed"
        if not has_failed and await _outcome(scripts.within(LONGEST_START_S, send("check", "Opened"))):
            return {}
        return _plain(self._trials.engineFailure())

    async def _sample(self, attempt: int) -> Facts:
        if "failure" in self._results["engine"]:
            raise TrialError("no-engine")
        self._noted, last_s, spent_s = {}, _now_s(), 0.0
        while not self._noted and attempt == self._attempt:
            await _ask("SampleStep")
            # A step that spans a spell in the background must not use up the whole limit.
            spent_s, last_s = spent_s + min(_now_s() - last_s, 2), _now_s()
            if spent_s > LONGEST_SAMPLE_S:
                raise TrialError("stalled")
        return self._noted

    async def _camera(self, attempt: int) -> Facts:
        stream, lenses = await open_camera()
        if attempt != self._attempt:
            release(stream)
            return {}
        self._stream, self._video.hidden = stream, False
        frames = await watch(self._video, stream, self._trials.watchCamera)
        if attempt != self._attempt:
            frames.close()
            return {}
        self._frames = frames
        facts = _plain(await _outcome(self._trials.countFrames(frames, self._video)))
        facts.update(frame_facts(facts.pop("frames")))
        size, canvas = await self._working_size(), find("canvas", self._picture)
        facts.update(_plain(await _outcome(self._trials.readFrames(frames, self._video, size, canvas))))
        if "failure" in self._noted:
            raise TrialError(self._noted["failure"])
        self._picture.hidden = attempt != self._attempt
        # A camera's label may hold its owner's name, so only Android's side and number are reported.
        used = [f"{lens.side} {lens.number}" for lens in lenses if lens.side and lens.device_id == device_id(stream)]
        facts.update({"lenses": len(lenses), "lens": used[0] if used else "the browser's choice"})
        return facts

    async def _working_size(self) -> Js:
        """None without an engine."""
        if "failure" in self._results["engine"]:
            return None
        await _ask("TrialCamera", width=self._video.videoWidth, height=self._video.videoHeight)
        return to_js(self._noted)

    def _release_camera(self) -> None:
        if self._frames:
            self._frames.close()
        if self._stream:
            release(self._stream)
        self._stream = self._frames = self._video.srcObject = None
        self._video.hidden = True

    def _show(self, trial: str, finding: Finding) -> None:
        _write(find("#check-" + trial + "-finding"), finding)

    def _conclude(self) -> None:
        _write(find("#check-verdict"), verdict(self._results))
        find("#check-report").textContent = report(self._device, self._results)
        find("#check-result").hidden = False

    def _note_turn(self) -> None:
        self._results["camera"]["looks_turned"] = self._turned.checked
        self._show("camera", judge("camera", self._results["camera"]))
        if len(self._results) == len(TRIALS):
            self._conclude()

    async def _copy(self) -> None:
        is_copied = await self._trials.copy(find("#check-report"))
        done = phrase("Copied.") if is_copied else phrase("The report is selected. Copy it from there.")
        speaker.write(find("#check-copied"), done)


def _write(element: Js, finding: Finding) -> None:
    speaker.write(element, finding.sentence, **finding.fields)
    element.dataset.state = finding.level


def _now_s() -> float:
    return float(window.performance.now()) / 1000


def _plain(value: Js) -> Facts:
    facts: Facts = json.loads(window.JSON.stringify(value))
    return facts


async def _outcome(promise: Js) -> Js:
    outcome = await settled(promise)
    if outcome.status == "rejected":
        raise TrialError(str(getattr(outcome.reason, "name", None) or getattr(outcome.reason, "code", "unknown")))
    return outcome.value


async def _ask(kind: str, **fields: object) -> None:
    if not await _outcome(scripts.within(LONGEST_ANSWER_S, send("check", kind, **fields))):
        raise TrialError("crash")

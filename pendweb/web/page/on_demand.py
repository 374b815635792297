"""Fetches "Check this device" and the class's scanner at their routes, so that no other visit downloads them."""

from pendweb.web.page.browser import Js, document, find, listen, scripts, settled, spawn, to_js, window
from pendweb.web.page.engine import Engine

CHECK_MODULES = ("check.py", "check_verdicts.py")


class CheckLoader:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._check: Js = None
        self._is_loading = False
        listen(document, "panelchange", lambda _: spawn(self._follow()))
        spawn(self._follow())

    async def _follow(self) -> None:
        section = find("[data-panel=check]")
        if not (section.hidden or self._check or self._is_loading):
            self._is_loading = True
            await self._load()
            self._is_loading = False
        if self._check and section.hidden:
            self._check.stop()
        elif self._check:
            self._check.start()

    async def _load(self) -> None:
        if trials := await _fetched(scripts.fetchCheck, CHECK_MODULES):
            from pendweb.web.page.check import DeviceCheck

            self._check = DeviceCheck(trials)
            self._engine.attach("check", self._check)


class ClassroomLoader:
    def __init__(self) -> None:
        self._is_wanted = False

    def open(self, _: Js, emit: Js) -> None:
        emit("SiteKnown", to_js({"address": window.location.href.split("#")[0]}))
        if not self._is_wanted:
            self._is_wanted = True
            spawn(self._load())

    async def _load(self) -> None:
        script = await _fetched(scripts.fetchClassroom, ("classroom.py",))
        self._is_wanted = bool(script)
        if script:
            from pendweb.web.page.classroom import Scanner

            Scanner(script)


async def _fetched(fetch: Js, modules: tuple[str, ...]) -> Js:
    """The script, once the modules can be imported."""
    outcome = await settled(fetch(*modules))
    find("#page-failed").hidden = outcome.status == "fulfilled"
    if outcome.status != "fulfilled":
        return None
    for index, name in enumerate(modules):
        with open("pendweb/web/page/" + name, "w") as module:  # noqa: PTH123  (MicroPython has no pathlib)
            module.write(outcome.value.sources.at(index))
    return outcome.value.script

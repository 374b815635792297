"""The page's entry."""

from pendweb.web.page.browser import document, find, find_all, listen, spawn
from pendweb.web.page.camera import DeviceCamera
from pendweb.web.page.controls import forward_controls
from pendweb.web.page.engine import Engine
from pendweb.web.page.files import accept_files
from pendweb.web.page.language import speaker
from pendweb.web.page.on_demand import CheckLoader, ClassroomLoader
from pendweb.web.page.router import Router
from pendweb.web.page.surroundings import prepare_way_out


async def main() -> None:
    await speaker.start()
    engine = Engine(Router(), DeviceCamera())
    engine.attach("classroom", ClassroomLoader())
    forward_controls()
    engine.start()
    accept_files()
    CheckLoader(engine)
    prepare_way_out()
    for button in find_all(".banner .dismiss"):
        listen(button, "click", lambda event: event.target.closest(".banner").setAttribute("hidden", ""))
    for button in find_all("[data-needs-page]"):
        button.disabled = False
    find("#page-failed").hidden = True
    document.body.dataset.page = "ready"


spawn(main())

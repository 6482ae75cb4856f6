"""Steps that the browser tests share."""

import shutil

# The first needs a third less CPU time.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PHONE = {"width": 360, "height": 740}


def find_chromium():
    return next(filter(None, map(shutil.which, _BROWSERS)), None)


def follow(link):
    """Clicks a link or a form's button, and waits until the next page is whole and its scripts have run."""
    with link.page.expect_navigation():
        link.click()


def sign_up(page, name):
    page.get_by_label("Username").fill(name)
    page.wait_for_load_state()
    for field in page.locator("input[type=password]").all():
        field.fill("sedmica-i-trojka")
    page.locator("main form button").click()


def upload(page, file):
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_role("button", name="Upload").click()


def download(page, link):
    with page.expect_download(timeout=120_000) as started:
        page.get_by_role("link", name=link).click()
    return {
        "name": started.value.suggested_filename,
        "mimeType": "text/plain",
        "buffer": started.value.path().read_bytes(),
    }


def fits_the_screen(page):
    page.wait_for_load_state()  # until then it may lack its style sheets
    return page.evaluate("() => document.documentElement.scrollWidth") <= PHONE["width"]

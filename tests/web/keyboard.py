"""What the tests in a browser share."""


def press(page, keys):
    page.wait_for_load_state()  # Text shows before the scripts listen.
    for key in keys.split():
        page.keyboard.press(key)


def press_and_load(page, keys):
    with page.expect_navigation():
        press(page, keys)


def statuses(site, *records):
    return [site.work(entry.title).status for entry in records]

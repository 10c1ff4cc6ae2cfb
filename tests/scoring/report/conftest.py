import pytest


@pytest.fixture
def page(browser, address):
    """The report. No test may cause a request, an error, or a script from a record to run."""
    page = browser.new_page(offline=True)
    trouble = []
    page.on("request", lambda request: request.url.startswith(address) or trouble.append(request.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.goto(address)
    yield page
    assert trouble == []
    assert page.evaluate("window.ran") is None
    assert page.locator("img").count() == 0
    page.close()

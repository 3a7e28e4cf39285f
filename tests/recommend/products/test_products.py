import pytest

from recommend.products.example import add_example_products
from recommend.products.models import Product, Review
from recommend.recommenders.actions import follow_changes
from tests.support.listening import account, finished, upload
from tests.support.studies import run_jobs

pytestmark = pytest.mark.django_db
API = "/api/v1/products/"
REVIEWS = """Reviewer_ID;ASIN;Stars;Review;Product Title
a;007;5;The battery is great. The screen is poor.;<b>Phone</b>

b;007;4;Excellent battery.;
b;008;2;The battery is terrible.;
c;008;3;;
"""


@pytest.fixture
def admin():
    return account("admin", is_superuser=True)


@pytest.fixture
def phone(admin):
    assert upload(admin, "products/imports", REVIEWS)["result"]["reviews"] == 4
    return Product.objects.get(item="007")


def aspects(client, product):
    found = client.get(f"{API}{product.pk}/").json()["aspects"]
    return found and {each["aspect"]: (each["positive"], each["negative"]) for each in found}


def test_a_product_sums_up_opinion_by_aspect_with_the_sentences_behind_it(phone, api, pages):
    assert aspects(api, phone) == {"battery": (2, 0), "screen": (0, 1)}
    mentions = api.get(f"{API}{phone.pk}/mentions/", {"aspect": "screen"}).json()["results"]
    assert mentions == [
        {"sentence": "The screen is poor.", "start": 4, "end": 10, "polarity": "negative"}
    ]
    for query in ("", "?aspect=screen"):
        page = pages.get(f"/products/{phone.pk}/{query}").content.decode()
        assert "The <mark>screen</mark> is poor." in page
        assert "&lt;b&gt;Phone" in page
    assert "Rated 4.5 out of 5" in page


def test_importing_again_changes_nothing_and_a_list_adds_names(phone, admin):
    upload(admin, "products/imports", REVIEWS)
    upload(admin, "products/imports", "id,title,category\n008,Radio,audio\n009,Lamp,\n")
    rows = Product.objects.order_by("item").values_list("name", "category", "review_count")
    assert list(rows) == [("<b>Phone</b>", "", 2), ("Radio", "audio", 2), ("Lamp", "", 0)]
    assert aspects(admin, phone) == {"battery": (2, 0), "screen": (0, 1)}


def test_real_products_replace_the_examples(admin):
    add_example_products(admin.user, None)
    assert "made-up" in upload(admin, "products/imports", REVIEWS)["result"]["notes"][-1]
    assert set(Product.objects.values_list("item", flat=True)) == {"007", "008"}


def test_two_undated_reviews_by_one_author_both_survive(admin):
    upload(admin, "products/imports", "user,item,rating,text\na,x,5,First.\na,x,2,Second.\n")
    assert list(Review.objects.values_list("rating", "text")) == [(2, "First.\n\nSecond.")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("buyer,item,rating\na,x,5\n", "no column named 'user'"),
        ("buyer,item,title\na,x,Good\nb,x,Bad\n", "no column named 'user'"),
        ("user,item,rating\na,x,5\nb,x,good\n", "line 3"),
        (f"user,item\na,{'x' * 501}\n", "over 500 characters"),
        ("user,item\n", "no rows"),
    ],
)
def test_a_bad_file_names_its_cause_and_stores_nothing(admin, text, cause):
    assert cause in upload(admin, "products/imports", text)["error"]
    assert not Product.objects.exists()


def test_a_review_joins_the_summary_and_leaves_it_when_withdrawn(phone, api, admin):
    mine = f"{API}{phone.pk}/reviews/mine/"
    assert [api.put(mine, {"rating": rating}).status_code for rating in (0, 6)] == [400, 400]
    assert api.put(mine, {"rating": 1, "text": "The screen is awful."}).status_code == 200
    assert admin.get(mine).status_code == 404
    suggested = api.get(f"{API}recommendations/").json()["products"]
    assert [each["product"]["item"] for each in suggested] == ["008"]
    run_jobs()
    assert aspects(api, phone)["screen"] == (0, 2)
    api.delete(mine)
    assert aspects(api, phone) is None
    run_jobs()
    assert aspects(api, phone)["screen"] == (0, 1)


def test_only_curators_change_products_or_ask_for_others(phone, api, pages):
    assert api.delete(f"{API}{phone.pk}/").status_code == 403
    assert api.get(f"{API}recommendations/", {"user": "a"}).status_code == 403
    for page in (
        f"{phone.pk}/delete/",
        "example/delete/",
        "recommender/import/",
        "recommender/train/",
    ):
        assert pages.post(f"/products/{page}").status_code == 403


def test_what_a_person_writes_about_becomes_the_reason(
    admin, api, pages, django_assert_max_num_queries
):
    add_example_products(admin.user, None)
    admin.patch("/api/v1/recommenders/products/", {"model": "aspects"})
    first = Product.objects.first()
    pages.post(f"/products/{first.pk}/", {"rating": 4, "text": "The battery is great."})
    run_jobs()
    follow_changes()
    run_jobs()
    best = api.get(f"{API}recommendations/").json()["products"][0]
    assert "praised for battery, which you write about" in best["reason"]
    praised, blamed = aspects(api, Product.objects.get(pk=best["product"]["id"]))["battery"]
    assert praised > blamed
    assert 1 <= best["predicted_rating"] <= 5
    for address in ("/products/", "/products/for-you/", f"/products/{first.pk}/"):
        with django_assert_max_num_queries(9):
            assert b"simulated" in pages.get(address).content
    admin.delete(f"{API}example/")
    assert api.get(f"{API}recommendations/").json()["products"] == []


def test_the_comparison_scores_models_with_and_without_aspects(admin, client):
    add_example_products(admin.user, None)
    call = "/api/v1/recommenders/products/comparison/"
    assert finished(admin, admin.post(call))["state"] == "done"
    rows = [row for row in admin.get(call).json()["models"] if row["model"] == "ease"]
    assert [row["aspects"] for row in rows] == [False, True]
    client.force_login(admin.user)
    page = client.get("/products/recommender/").content.decode()
    assert "What aspects add" in page
    for figure in ("ndcg", "coverage", "rmse"):
        assert f"{rows[1][figure]['value']:.3f}" in page

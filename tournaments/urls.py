from django.urls import include, path

urlpatterns = [
    path("", include(f"tournaments.{subject}.urls"))
    for subject in (
        "spreadsheets",
        "joining",
        "hall",
        "notices",
        "leagues",
        "money",
        "results",
        "competitions",
        "ratings",
        "clubs",
        "accounts",
    )
]

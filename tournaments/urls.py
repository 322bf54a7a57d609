from django.urls import include, path

urlpatterns = [
    path("", include(f"tournaments.{subject}.urls"))
    for subject in ("overview", "spreadsheets", "people", "results", "competitions", "ratings", "clubs")
]

from django.urls import path

from tournaments.competitions import pages, setup_pages

urlpatterns = [
    path("house-rules/", setup_pages.house_rules, name="house-rules"),
    path("clubs/<slug:slug>/competitions/new/", setup_pages.new_competition, name="new-competition"),
    path("competitions/<int:competition_id>/", pages.competition, name="competition"),
    path("competitions/<int:competition_id>/settings/", setup_pages.change_competition, name="change-competition"),
    path("competitions/<int:competition_id>/delete/", setup_pages.delete_competition, name="delete-competition"),
    path("competitions/<int:competition_id>/seeding/", setup_pages.seeding, name="seeding"),
    path("competitions/<int:competition_id>/draw/", setup_pages.draw, name="draw"),
    path("entries/<int:entry_id>/remove/", setup_pages.remove_entry, name="remove-entry"),
]

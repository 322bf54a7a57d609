from django.urls import include, path

from tournaments.joining.views import answering, asking, squads

_club_patterns = [
    path("ask/", asking.ask, name="ask"),
    path("ask/withdraw/", asking.withdraw, name="withdraw"),
    path("requests/", answering.request_list, name="requests"),
    path("requests/taking/", answering.set_taking, name="set-taking"),
    path("requests/decline-all/", answering.decline_all, name="decline-all"),
    path("requests/<int:join_request_id>/accept/", answering.accept, name="accept"),
    path("requests/<int:join_request_id>/decline/", answering.decline, name="decline"),
    path("requests/<int:join_request_id>/ban/", answering.ban, name="ban"),
    path("requests/<int:join_request_id>/lift-ban/", answering.lift_ban, name="lift-ban"),
    path("squad-requests/<int:squad_request_id>/approve/", squads.approve, name="approve-player"),
    path("squad-requests/<int:squad_request_id>/decline/", squads.decline, name="decline-player"),
]
app_name = "joining"
urlpatterns = [
    path("clubs/<slug:slug>/", include(_club_patterns)),
    path("teams/<int:team_id>/register/", squads.register, name="register"),
]

from allauth.account import views as allauth
from django.urls import path

from tournaments.accounts.views import account
from tournaments.clubs.views import clubs, invitations, members, players

urlpatterns = [
    path("account/", account.account, name="account"),
    path("account/sign-in/", allauth.login, name="account_login"),
    path("account/sign-out/", allauth.logout, name="account_logout"),
    path("account/sign-up/", allauth.signup, name="account_signup"),
    path("account/inactive/", allauth.account_inactive, name="account_inactive"),
    path("account/password/", allauth.password_change, name="account_change_password"),
    path("account/password/set/", allauth.password_set, name="account_set_password"),
    path("join/<str:token>/", invitations.invitation, name="invitation"),
    path("welcome/<str:token>/", invitations.first_organiser, name="first-organiser"),
    path("found-a-club/", clubs.found_club, name="found-club"),
    path("clubs/<slug:slug>/settings/", clubs.club_settings, name="club-settings"),
    path("clubs/<slug:slug>/log/", clubs.club_log, name="audit-log"),
    path("clubs/<slug:slug>/members/", members.members, name="members"),
    path("clubs/<slug:slug>/members/new-link/", members.replace_joining_link, name="replace-joining-link"),
    path("clubs/<slug:slug>/members/<int:membership_id>/role/", members.set_role, name="set-role"),
    path("clubs/<slug:slug>/members/<int:membership_id>/remove/", members.remove_member, name="remove-member"),
    path("clubs/<slug:slug>/members/<int:membership_id>/player/", members.link_member, name="link-member"),
    path("clubs/<slug:slug>/former-members/<int:former_member_id>/let-back/", members.let_back, name="let-back"),
    path("clubs/<slug:slug>/players/", players.player_list, name="players"),
    path("clubs/<slug:slug>/players/me/", players.add_self, name="add-self"),
    path("players/<int:player_id>/new-link/", players.replace_invitation, name="replace-invitation"),
    path("players/<int:player_id>/unlink/", players.unlink, name="unlink-player"),
    path("players/<int:player_id>/remove/", players.remove_player, name="remove-player"),
]

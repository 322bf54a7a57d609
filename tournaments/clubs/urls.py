from django.urls import path

from tournaments.clubs.views import clubs, invitations, members, news, players

app_name = "clubs"
urlpatterns = [
    path("join/<str:token>/", invitations.invitation, name="invitation"),
    path("welcome/<str:token>/", invitations.first_host, name="first-host"),
    path("found-a-club/", clubs.found_club, name="found"),
    path("clubs/<slug:slug>/settings/", clubs.club_settings, name="settings"),
    path("clubs/<slug:slug>/about/", news.change_about, name="about"),
    path("clubs/<slug:slug>/news/", news.news_list, name="news"),
    path("clubs/<slug:slug>/news/new/", news.write_post, name="write-post"),
    path("news/<int:post_id>/", news.read_post, name="post"),
    path("news/<int:post_id>/edit/", news.edit_post, name="edit-post"),
    path("news/<int:post_id>/delete/", news.delete_post, name="delete-post"),
    path("clubs/<slug:slug>/log/", clubs.club_log, name="log"),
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

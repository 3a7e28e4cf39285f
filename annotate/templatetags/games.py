from django import template

from annotate.games.arcade import playable_games

register = template.Library()
register.simple_tag(playable_games)

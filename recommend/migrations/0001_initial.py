import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Alias',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=300)),
            ],
        ),
        migrations.CreateModel(
            name='Catalog',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.BigIntegerField(default=0, help_text='Moves with all that moods rest on.')),
                ('labelled', models.BigIntegerField(default=0, help_text='The revision that the moods reflect.')),
                ('plays_revision', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Track',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('mood', models.CharField(db_default='', max_length=7)),
                ('mood_source', models.CharField(choices=[('crowd', 'the crowd'), ('file', 'imported labels'), ('tags', 'the tag rule'), ('lyrics', 'lyrics'), ('estimate', 'an estimate')], db_default='', max_length=8)),
                ('confidence', models.FloatField(null=True)),
                ('valence', models.FloatField(help_text='From -1, negative, to 1, positive.', null=True)),
                ('arousal', models.FloatField(help_text='From -1, calm, to 1, excited.', null=True)),
                ('artist', models.CharField(max_length=300)),
                ('title', models.CharField(max_length=300)),
                ('key', models.TextField(help_text='Equal for all spellings of the song.', unique=True)),
                ('words', models.TextField(help_text='The names, as searches spell them.')),
                ('audio', models.CharField(db_default='', help_text='A name in the storage.', max_length=100)),
                ('synthesised', models.BooleanField(db_default=False, help_text='Made for the example.')),
            ],
        ),
        migrations.CreateModel(
            name='Play',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('listener', models.CharField(help_text='In lower case.', max_length=300)),
                ('time', models.BigIntegerField(help_text='In Unix seconds, or 0.')),
                ('count', models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='Tag',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255, unique=True)),
                ('tracks', models.IntegerField(db_default=0, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='Tagging',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('weight', models.FloatField(help_text="Last.fm's is from 0 to 100.", null=True)),
                ('crowd', models.BooleanField(db_default=False, help_text="Only a study's crowd gave it.")),
            ],
        ),
        migrations.CreateModel(
            name='Features',
            fields=[
                ('track', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='features', serialize=False, to='recommend.track')),
                ('columns', models.JSONField(help_text='Numbers by name.')),
            ],
        ),
        migrations.CreateModel(
            name='Lyrics',
            fields=[
                ('track', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='lyrics', serialize=False, to='recommend.track')),
                ('text', models.TextField()),
            ],
        ),
        migrations.AddIndex(
            model_name='track',
            index=models.Index(fields=['mood', 'key'], name='track_by_mood'),
        ),
        migrations.AddIndex(
            model_name='track',
            index=models.Index(condition=models.Q(('audio', ''), _negated=True), fields=['key'], name='track_with_audio'),
        ),
        migrations.AddField(
            model_name='alias',
            name='track',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='aliases', to='recommend.track'),
        ),
        migrations.AddField(
            model_name='play',
            name='track',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='plays', to='recommend.track'),
        ),
        migrations.AddField(
            model_name='tagging',
            name='tag',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='taggings', to='recommend.tag'),
        ),
        migrations.AddField(
            model_name='tagging',
            name='track',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='taggings', to='recommend.track'),
        ),
        migrations.AddConstraint(
            model_name='alias',
            constraint=models.UniqueConstraint(fields=('name', 'track'), name='one_alias'),
        ),
        migrations.AddConstraint(
            model_name='play',
            constraint=models.UniqueConstraint(fields=('listener', 'track', 'time'), name='one_play'),
        ),
        migrations.AddIndex(
            model_name='tagging',
            index=models.Index(fields=['tag', 'track'], name='tagging_by_tag'),
        ),
        migrations.AddConstraint(
            model_name='tagging',
            constraint=models.UniqueConstraint(fields=('track', 'tag'), name='one_tagging'),
        ),
    ]

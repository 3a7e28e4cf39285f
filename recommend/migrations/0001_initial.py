import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotate', '0001_initial'),
        ('auth', '0012_alter_user_first_name_max_length'),
        ('moodcrowd', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Alias',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=500)),
            ],
        ),
        migrations.CreateModel(
            name='AspectTerm',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('term', models.TextField()),
                ('aspect', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='Assortment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.BigIntegerField(default=0, help_text='Moves with the list of products.')),
                ('top_rating', models.IntegerField(default=5)),
            ],
        ),
        migrations.CreateModel(
            name='CachedReply',
            fields=[
                ('key', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('fetched_at', models.DateTimeField(db_index=True)),
                ('content', models.JSONField(help_text='Null for something that Last.fm does not know.', null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Catalog',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.BigIntegerField(default=0, help_text='Moves with all that moods rest on.')),
                ('labelled', models.BigIntegerField(default=0, help_text='The revision that the moods reflect.')),
                ('moods_revision', models.BigIntegerField(default=0)),
                ('plays_revision', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Drive',
            fields=[
                ('account', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('sensors', models.JSONField(default=dict)),
                ('heard_at', models.FloatField(db_index=True, help_text='In Unix seconds.')),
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
                ('artist', models.CharField(max_length=500)),
                ('title', models.CharField(max_length=500)),
                ('key', models.TextField(help_text='Equal for all spellings of the song.', unique=True)),
                ('words', models.TextField(help_text='The names, as searches spell them.')),
                ('audio', models.CharField(db_default='', help_text='A name in the storage.', max_length=100)),
                ('synthesised', models.BooleanField(db_default=False, help_text='Made for the example.')),
            ],
        ),
        migrations.CreateModel(
            name='Interaction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('listener', models.CharField(help_text='In lower case.', max_length=500)),
                ('rating', models.FloatField(null=True)),
                ('weight', models.FloatField(help_text='Plays, or negative for a skip.')),
                ('time', models.BigIntegerField(help_text='In Unix seconds, or 0.')),
                ('context', models.CharField(max_length=60)),
                ('simulated', models.BooleanField(db_default=False, help_text='Made for the example.')),
            ],
        ),
        migrations.CreateModel(
            name='Label',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('mood', models.CharField(max_length=8)),
                ('confidence', models.FloatField(null=True)),
                ('valence', models.FloatField(null=True)),
                ('arousal', models.FloatField(null=True)),
                ('votes', models.IntegerField(help_text="A crowd's answers.", null=True)),
                ('detail', models.JSONField(help_text='What it rests on.', null=True)),
            ],
        ),
        migrations.CreateModel(
            name='LastfmImport',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('tag', "A tag's top tracks"), ('artist', "An artist's top tracks"), ('user', "A user's history"), ('tracks', 'Tags of selected tracks')], default='tag', max_length=6, verbose_name='what to import')),
                ('name', models.CharField(blank=True, max_length=500, verbose_name='tag, artist or user')),
                ('limit', models.IntegerField(default=200, help_text='Later runs of a history take every play since the last.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000000)], verbose_name='most tracks or plays')),
                ('with_tags', models.BooleanField(default=True, help_text='Moods need them. It takes a call a track.', verbose_name="fetch each track's tags")),
                ('every_hours', models.IntegerField(blank=True, help_text='Leave it empty to import once.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(8784)], verbose_name='repeat every so many hours')),
                ('started_at', models.DateTimeField(null=True)),
                ('next_run', models.DateTimeField(db_index=True, null=True)),
                ('running', models.BooleanField(default=False, help_text='A run has begun and not finished.')),
                ('page', models.IntegerField(default=0, help_text='The next page of the list, or 0 after the last.')),
                ('listed', models.IntegerField(default=0)),
                ('failures', models.IntegerField(default=0, help_text='In a row.')),
                ('since', models.BigIntegerField(default=0, help_text='The history is complete up to this time.')),
            ],
        ),
        migrations.CreateModel(
            name='LastfmLink',
            fields=[
                ('account', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('name', models.CharField(help_text='In lower case.', max_length=500)),
            ],
        ),
        migrations.CreateModel(
            name='Ledger',
            fields=[
                ('subject', models.CharField(max_length=20, primary_key=True, serialize=False)),
                ('revision', models.BigIntegerField(default=0, help_text='Moves with what people did.')),
                ('requested', models.BigIntegerField(default=0, help_text='The last one that asked for training.')),
                ('comparison', models.JSONField(default=dict)),
                ('compared_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Lookup',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('done', 'Done'), ('unknown', 'Unknown')], db_default='waiting', max_length=7)),
            ],
        ),
        migrations.CreateModel(
            name='MoodSettings',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('words', models.JSONField(help_text='The folksonomy, by mood. Null is the default.', null=True)),
                ('confidence', models.FloatField(default=0.5, help_text='The models name a mood only above this. Higher is surer, and covers less.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1)], verbose_name='confidence needed')),
                ('threshold', models.FloatField(default=0.34, help_text='Lyrics get a mood only if valence and arousal are both this far from neutral.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(4)])),
                ('wordnet', models.BooleanField(default=False, help_text="The workers need Debian's wordnet-base package.", verbose_name='lend norms to synonyms, by WordNet')),
                ('positive_seeds', models.CharField(default='good happy sweet smile joy beautiful fine', max_length=1000)),
                ('negative_seeds', models.CharField(default='bad sad pain cry hate wrong fear', max_length=1000)),
            ],
        ),
        migrations.CreateModel(
            name='Norm',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('word', models.CharField(max_length=100)),
                ('valence', models.FloatField()),
                ('arousal', models.FloatField()),
                ('study_id', models.BigIntegerField(help_text="Null for a file's. It outlives a study.", null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Pace',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('next_call', models.FloatField(default=0, help_text='In Unix seconds.')),
            ],
        ),
        migrations.CreateModel(
            name='Play',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('listener', models.CharField(help_text='In lower case.', max_length=500)),
                ('time', models.BigIntegerField(help_text='In Unix seconds, or 0.')),
                ('count', models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='Product',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('item', models.CharField(help_text='Its id in files.', max_length=500, unique=True)),
                ('name', models.CharField(db_default='', max_length=500)),
                ('category', models.CharField(db_default='', max_length=500)),
                ('simulated', models.BooleanField(db_default=False, help_text='Made for the example.')),
                ('review_count', models.IntegerField(db_default=0)),
                ('mean_rating', models.FloatField(null=True)),
                ('aspects', models.JSONField(help_text='Null while a worker has yet to sum them up.', null=True)),
                ('revision', models.IntegerField(db_default=0, help_text='Moves with its reviews.')),
            ],
        ),
        migrations.CreateModel(
            name='Reaction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('liked', models.BooleanField(help_text='False for a skip.')),
                ('time', models.FloatField(help_text='In Unix seconds.')),
                ('context', models.CharField(help_text='The time of day.', max_length=60)),
            ],
        ),
        migrations.CreateModel(
            name='Report',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=20, unique=True)),
                ('data', models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name='ReturnPath',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
            ],
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('author', models.CharField(max_length=500, null=True)),
                ('rating', models.FloatField(null=True)),
                ('weight', models.FloatField(default=1)),
                ('time', models.BigIntegerField(help_text='In Unix seconds, or 0.')),
                ('text', models.TextField(default='')),
                ('opinions', models.JSONField(help_text='Rows of `OPINION`. Null until it is read.', null=True)),
            ],
        ),
        migrations.CreateModel(
            name='SentTrack',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
            ],
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(help_text='Names it in addresses.', max_length=100, unique=True)),
                ('kind', models.CharField(choices=[('crowd', "A study's crowd"), ('file', 'Imported labels'), ('4q', 'Tag rule 4q'), ('pn', 'Tag rule pn'), ('lyrics', 'Lyrics, by word norms'), ('pmi', 'Lyrics, by PMI'), ('features', 'Classifier of features'), ('estimate', 'Estimate from all tags')], max_length=8)),
                ('name', models.CharField(default='', help_text="A file's.", max_length=200)),
                ('counts', models.JSONField(default=dict, help_text='Its tracks, by label.')),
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
            model_name='interaction',
            name='track',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='interactions', to='recommend.track'),
        ),
        migrations.AddField(
            model_name='label',
            name='track',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='labels', to='recommend.track'),
        ),
        migrations.AddField(
            model_name='lastfmimport',
            name='job',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='moodcrowd.job'),
        ),
        migrations.AddField(
            model_name='lastfmimport',
            name='user',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='lookup',
            name='run',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='lookups', to='recommend.lastfmimport'),
        ),
        migrations.AddField(
            model_name='lookup',
            name='track',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='recommend.track'),
        ),
        migrations.AddField(
            model_name='play',
            name='track',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='plays', to='recommend.track'),
        ),
        migrations.AddIndex(
            model_name='product',
            index=models.Index(fields=['-review_count', 'id'], name='product_by_reviews'),
        ),
        migrations.AddField(
            model_name='reaction',
            name='account',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reactions', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='reaction',
            name='track',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reactions', to='recommend.track'),
        ),
        migrations.AddField(
            model_name='returnpath',
            name='opened_by',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='returnpath',
            name='study',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='return_path', to='annotate.study'),
        ),
        migrations.AddField(
            model_name='review',
            name='account',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='product_reviews', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='review',
            name='product',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reviews', to='recommend.product'),
        ),
        migrations.AddField(
            model_name='senttrack',
            name='item',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='sent_track', to='annotate.item'),
        ),
        migrations.AddField(
            model_name='senttrack',
            name='track',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='recommend.track'),
        ),
        migrations.AddField(
            model_name='source',
            name='study',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotate.study'),
        ),
        migrations.AddField(
            model_name='label',
            name='source',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='labels', to='recommend.source'),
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
        migrations.AddIndex(
            model_name='interaction',
            index=models.Index(condition=models.Q(('simulated', True)), fields=['id'], name='simulated_plays'),
        ),
        migrations.AddConstraint(
            model_name='interaction',
            constraint=models.UniqueConstraint(fields=('listener', 'track', 'time', 'context'), name='one_interaction'),
        ),
        migrations.AddIndex(
            model_name='lookup',
            index=models.Index(fields=['run', 'state', 'id'], name='lookup_in_line'),
        ),
        migrations.AddConstraint(
            model_name='lookup',
            constraint=models.UniqueConstraint(fields=('run', 'track'), name='one_lookup'),
        ),
        migrations.AddConstraint(
            model_name='play',
            constraint=models.UniqueConstraint(fields=('listener', 'track', 'time'), name='one_play'),
        ),
        migrations.AddConstraint(
            model_name='reaction',
            constraint=models.UniqueConstraint(fields=('account', 'track'), name='one_reaction'),
        ),
        migrations.AddIndex(
            model_name='review',
            index=models.Index(condition=models.Q(('opinions__isnull', True)), fields=['id'], name='unread'),
        ),
        migrations.AddConstraint(
            model_name='review',
            constraint=models.UniqueConstraint(fields=('author', 'product', 'time'), name='one_review'),
        ),
        migrations.AddConstraint(
            model_name='review',
            constraint=models.UniqueConstraint(fields=('account', 'product'), name='one_own_review'),
        ),
        migrations.AddIndex(
            model_name='label',
            index=models.Index(fields=['source', 'mood', 'track'], name='label_by_source'),
        ),
        migrations.AddConstraint(
            model_name='label',
            constraint=models.UniqueConstraint(fields=('track', 'source'), name='one_label'),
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

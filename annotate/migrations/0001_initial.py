import annotate.people.models
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Invite',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('open', 'Open link'), ('single', 'Single-use link'), ('participant', 'Link that needs a participant id'), ('prolific', 'Prolific link')], max_length=11)),
                ('code', models.CharField(default=annotate.people.models.new_secret, max_length=32, unique=True)),
                ('active', models.BooleanField(default=True, help_text='False once revoked or used up.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Lineage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=160, unique=True)),
                ('settings', models.JSONField(default=dict, help_text="The trainer's own.")),
                ('notice', models.TextField(default='', help_text='Why the last try made no version.')),
                ('tried_on', models.IntegerField(default=0, help_text='The size of the data at the last try.')),
                ('seconds', models.FloatField(default=0, help_text='What the last try took.')),
            ],
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(help_text='Names the study in addresses.', max_length=60, unique=True, verbose_name='short name')),
                ('title', models.CharField(max_length=200)),
                ('status', models.CharField(choices=[('draft', 'Draft'), ('open', 'Open'), ('paused', 'Paused'), ('closed', 'Closed')], default='draft', max_length=6)),
                ('instructions', models.TextField(blank=True, help_text='Annotators read this first. Markdown works: **bold**, *italics* and lists.', validators=[django.core.validators.MaxLengthValidator(20000)])),
                ('questions', models.JSONField()),
                ('language', models.CharField(blank=True, choices=[('', "Each annotator's own"), ('en', 'English'), ('zh-hans', '简体中文')], max_length=10, verbose_name="language of the annotators' buttons")),
                ('shuffle', models.BooleanField(default=True, help_text='Files are often sorted by topic or label, which annotators would notice.', verbose_name='shuffle new items')),
                ('votes_per_item', models.IntegerField(default=3, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000)])),
                ('min_votes', models.IntegerField(blank=True, help_text='By default one, or two if the study builds a lexicon.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000)], verbose_name='fewest votes per item')),
                ('max_votes', models.IntegerField(default=5, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000)], verbose_name='most votes per item')),
                ('target_confidence', models.FloatField(blank=True, help_text='An item gets no more votes once its label is this likely to be right.', null=True, validators=[django.core.validators.MinValueValidator(0.5), django.core.validators.MaxValueValidator(1)])),
                ('budget', models.IntegerField(blank=True, help_text='The most answers that you will pay for, with gold and practice items.', null=True, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000000000)])),
                ('method', models.CharField(default='auto', max_length=20, verbose_name='aggregation method')),
                ('gold_rate', models.FloatField(default=0.1, help_text="The share of each annotator's items that are hidden gold items, if any exist.", validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1)])),
                ('pass_mark', models.FloatField(default=0.7, help_text='The share of the practice items, if any exist, that must be answered right.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1)])),
                ('quota', models.IntegerField(blank=True, help_text='The most items that one annotator may answer, after any practice.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000000000)])),
                ('min_listen_seconds', models.IntegerField(default=0, help_text='How much of an audio item must have played before it can be answered.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(3600)], verbose_name='seconds to listen')),
                ('lease_seconds', models.IntegerField(default=600, help_text='After this long an item is offered to someone else. A late answer still counts.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(86400)], verbose_name='seconds to answer')),
                ('consent', models.TextField(blank=True, help_text='If given, annotators must agree to it before they start.', validators=[django.core.validators.MaxLengthValidator(20000)], verbose_name='consent text')),
                ('completion_code', models.CharField(blank=True, help_text='Shown to annotators when they finish.', max_length=60)),
                ('screen_out_code', models.CharField(blank=True, help_text='Shown to those who fail the practice.', max_length=60)),
                ('pay_per_answer', models.DecimalField(decimal_places=4, default=0, help_text='In your own currency, for the payment sheet.', max_digits=10, validators=[django.core.validators.MinValueValidator(0)])),
                ('task_count', models.IntegerField(default=0)),
                ('gold_count', models.IntegerField(default=0)),
                ('practice_count', models.IntegerField(default=0)),
                ('columns', models.JSONField(default=list, help_text="The items' other columns, in file order.")),
                ('revision', models.BigIntegerField(default=0)),
                ('simulated', models.BooleanField(default=False, help_text='Its first answers were simulated.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('owner', 'Owner'), ('reviewer', 'Reviewer'), ('annotator', 'Annotator'), ('reader', 'Read-only token')], default='annotator', max_length=9)),
                ('token', models.CharField(max_length=32, null=True, unique=True)),
                ('name', models.CharField(blank=True, help_text='Only owners see it.', max_length=200)),
                ('pseudonym', models.CharField(default=annotate.people.models.new_pseudonym, max_length=20)),
                ('origin', models.JSONField(default=dict, help_text="What a crowd platform's link said of them.")),
                ('status', models.CharField(choices=[('active', 'Active'), ('paused', 'Paused'), ('excluded', 'Excluded'), ('screened_out', 'Failed the practice')], default='active', max_length=12)),
                ('status_reason', models.CharField(blank=True, max_length=500)),
                ('joined_at', models.DateTimeField(auto_now_add=True)),
                ('started_at', models.DateTimeField(help_text='When they last came in by a link.', null=True)),
                ('consented_at', models.DateTimeField(null=True)),
                ('cursor', models.BigIntegerField(default=0)),
                ('gold_cursor', models.BigIntegerField(default=0)),
                ('qualified', models.BooleanField(default=False)),
                ('answered', models.IntegerField(default=0, help_text='Paid answers: tasks, gold and practice.')),
                ('practised', models.IntegerField(default=0)),
                ('practised_right', models.IntegerField(default=0)),
                ('recorded', models.IntegerField(default=0, help_text='Answers from imports and games.')),
                ('revision', models.BigIntegerField(default=0)),
                ('invite', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='members', to='annotate.invite')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='members', to='annotate.study')),
            ],
        ),
        migrations.CreateModel(
            name='ModelVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.IntegerField()),
                ('method', models.CharField(max_length=60)),
                ('snapshot', models.CharField(help_text='The hash of the data that it was trained and scored on.', max_length=64)),
                ('examples', models.IntegerField(help_text='Those it was trained on.')),
                ('metric', models.CharField(max_length=30)),
                ('score', models.FloatField(help_text='On held-out data. Higher is better.', null=True)),
                ('rival_score', models.FloatField(help_text="The serving version's, on that data.", null=True)),
                ('report', models.JSONField(default=dict)),
                ('folder', models.CharField(blank=True, help_text='Empty once it is cleared.', max_length=200)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('lineage', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='annotate.lineage')),
            ],
        ),
        migrations.AddField(
            model_name='lineage',
            name='serving',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotate.modelversion'),
        ),
        migrations.CreateModel(
            name='Purse',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='annotate.study')),
                ('spent', models.IntegerField()),
            ],
        ),
        migrations.AddField(
            model_name='lineage',
            name='study',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='lineages', to='annotate.study'),
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.BigIntegerField()),
                ('cap', models.IntegerField(help_text='The answers wanted. Only tasks want any.')),
                ('answered', models.IntegerField(db_default=0, help_text='Live answers that are not hidden.')),
                ('leased', models.IntegerField(db_default=0)),
                ('priority', models.IntegerField(db_default=0, help_text='Above 0, it goes before the rest.')),
                ('in_sample', models.BooleanField(db_default=False, help_text='Kept at full overlap.')),
                ('role', models.CharField(choices=[('task', 'Task'), ('gold', 'Gold'), ('practice', 'Practice'), ('withdrawn', 'Withdrawn')], db_default='task', max_length=9)),
                ('key', models.CharField(help_text="The user's own id.", max_length=255)),
                ('audio', models.CharField(db_default='', help_text='A name in the storage.', max_length=500)),
                ('clip_start', models.FloatField(null=True)),
                ('clip_end', models.FloatField(null=True)),
                ('truth', models.JSONField(help_text='By question. It informs nothing unless the item is gold or practice.', null=True)),
                ('extra', models.JSONField(help_text="The file's other columns, untouched.", null=True)),
                ('text', models.TextField(blank=True)),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='items', to='annotate.study')),
            ],
        ),
        migrations.AddField(
            model_name='invite',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invites', to='annotate.study'),
        ),
        migrations.CreateModel(
            name='Consensus',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('question', models.CharField(max_length=100)),
                ('label', models.TextField(help_text="`value` as a table's cell. Empty for a tie.")),
                ('confidence', models.FloatField()),
                ('tie', models.BooleanField()),
                ('votes', models.IntegerField()),
                ('dispute', models.FloatField(help_text='From 0, all agree, to 1, no two do.')),
                ('value', models.JSONField(null=True)),
                ('detail', models.JSONField(help_text="Each label's probability, or a value's spread.", null=True)),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='annotate.item')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='annotate.study')),
            ],
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(choices=[('task', 'Task'), ('practice', 'Practice'), ('import', 'Import'), ('game', 'Game'), ('simulation', 'Simulation')], max_length=10)),
                ('superseded', models.BooleanField(db_default=False)),
                ('hidden', models.BooleanField(db_default=False)),
                ('surplus', models.BooleanField(db_default=False, help_text='Its slot had gone to another.')),
                ('seconds', models.FloatField(help_text='From seeing the item to first answering it.', null=True)),
                ('created_at', models.DateTimeField()),
                ('values', models.JSONField(help_text='By question. Read them through `Question.current`.')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='annotate.item')),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='annotate.member')),
                ('study', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='annotate.study')),
            ],
        ),
        migrations.CreateModel(
            name='Result',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('revision', models.BigIntegerField(default=-1)),
                ('requested', models.BigIntegerField(default=-1, help_text='The last revision given a job.')),
                ('computed_at', models.DateTimeField(null=True)),
                ('seconds', models.FloatField(default=0)),
                ('data', models.JSONField(default=dict)),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='results', to='annotate.study')),
            ],
        ),
        migrations.CreateModel(
            name='Ruling',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('question', models.CharField(max_length=100)),
                ('value', models.JSONField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rulings', to='annotate.item')),
                ('reviewer', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotate.member')),
            ],
        ),
        migrations.CreateModel(
            name='Snapshot',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(db_index=False, help_text='Letters, digits and dashes, such as v1.', max_length=60)),
                ('min_confidence', models.FloatField(default=0, help_text='From 0 to 1. Higher gives fewer wrong labels, and fewer hard items.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1)], verbose_name='least confidence')),
                ('min_votes', models.IntegerField(default=1, help_text='With 0, items that nobody has answered are in too.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000)], verbose_name='fewest votes')),
                ('keep_ties', models.BooleanField(default=False, verbose_name='keep ties, with an empty label')),
                ('balanced', models.BooleanField(default=False, help_text='In each split, every label is cut down to as many items as the rarest has.', verbose_name='balance the labels')),
                ('soft_labels', models.BooleanField(default=True, help_text="Each label's probability and votes, in columns of their own.")),
                ('own_columns', models.BooleanField(default=True, help_text='Leave them out if they hold anything that must not be published.', verbose_name="include the items' other columns")),
                ('dev_share', models.FloatField(default=0.1, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(0.5)])),
                ('test_share', models.FloatField(default=0.1, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(0.5)])),
                ('licence', models.CharField(choices=[('unknown', 'Not stated'), ('cc0-1.0', 'CC0 1.0'), ('cc-by-4.0', 'CC BY 4.0'), ('cc-by-sa-4.0', 'CC BY-SA 4.0'), ('cc-by-nc-4.0', 'CC BY-NC 4.0'), ('odc-by', 'ODC-By 1.0'), ('apache-2.0', 'Apache 2.0'), ('mit', 'MIT'), ('other', 'Other, as the description says')], default='unknown', max_length=20)),
                ('creator', models.CharField(blank=True, help_text='Whom to credit.', max_length=200)),
                ('description', models.TextField(blank=True, help_text='For the data sheet: where the items came from, and who the annotators were.', max_length=20000)),
                ('content_hash', models.CharField(help_text='The SHA-256 of `labels.jsonl` followed by `votes.jsonl`.', max_length=64)),
                ('folder', models.CharField(max_length=100)),
                ('manifest', models.JSONField(help_text='Its questions, columns, counts and agreement.')),
                ('created_at', models.DateTimeField()),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='snapshots', to='annotate.study')),
            ],
        ),
        migrations.CreateModel(
            name='StagedUpload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('folder', models.CharField(max_length=100)),
                ('names', models.JSONField(help_text='What the user called each file. They are stored by number.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('study', models.ForeignKey(help_text='None while the file is to become a new study.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='annotate.study')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Guess',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('question', models.CharField(max_length=100)),
                ('version', models.IntegerField()),
                ('confidence', models.FloatField(null=True)),
                ('value', models.JSONField()),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='guesses', to='annotate.item')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('item', 'question'), name='one_guess')],
            },
        ),
        migrations.CreateModel(
            name='Lease',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('open', 'Open'), ('answered', 'Answered'), ('expired', 'Expired'), ('skipped', 'Skipped'), ('flagged', 'Flagged')], max_length=8)),
                ('holds_slot', models.BooleanField(help_text='Gold and practice items have no slots.')),
                ('issued_at', models.FloatField(help_text='In Unix seconds.')),
                ('expires_at', models.FloatField()),
                ('reason', models.CharField(db_default='', max_length=500)),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='annotate.item')),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='annotate.member')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('state', 'open')), fields=['expires_at'], name='open_lease'), models.Index(condition=models.Q(('state', 'flagged')), fields=['item'], name='flagged_lease')],
                'constraints': [models.UniqueConstraint(fields=('member', 'item'), name='one_lease_a_pair'), models.UniqueConstraint(condition=models.Q(('state', 'open')), fields=('member',), name='one_open_lease')],
            },
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(fields=('lineage', 'number'), name='one_version'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('study', 'user'), name='one_member_an_account'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('study', 'pseudonym'), name='one_member_a_pseudonym'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(condition=models.Q(('name', ''), _negated=True), fields=('study', 'name'), name='one_member_a_name'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(fields=['study', 'id'], name='item_in_file_order'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('cap__gt', models.F('answered'))), fields=['study', 'position'], name='item_in_line'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('cap__gt', models.F('answered')), ('priority__gt', 0)), fields=['study', '-priority', 'position'], name='item_by_priority'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('role', 'gold')), fields=['study', 'position'], name='gold_item'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('role', 'practice')), fields=['study', 'position'], name='practice_item'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(fields=('study', 'key'), name='one_item_a_key'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.CheckConstraint(condition=models.Q(('answered__gte', 0), ('leased__gte', 0)), name='item_counters_are_not_negative'),
        ),
        migrations.AddIndex(
            model_name='consensus',
            index=models.Index(fields=['study', 'question', '-dispute', 'item'], name='most_disputed'),
        ),
        migrations.AddConstraint(
            model_name='consensus',
            constraint=models.UniqueConstraint(fields=('item', 'question'), name='one_verdict'),
        ),
        migrations.AddIndex(
            model_name='answer',
            index=models.Index(fields=['member', 'id'], name='answer_by_member'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(condition=models.Q(('superseded', False)), fields=('member', 'item'), name='one_live_answer'),
        ),
        migrations.AddConstraint(
            model_name='result',
            constraint=models.UniqueConstraint(fields=('study', 'name'), name='one_result'),
        ),
        migrations.AddConstraint(
            model_name='ruling',
            constraint=models.UniqueConstraint(fields=('item', 'question'), name='one_ruling'),
        ),
        migrations.AddConstraint(
            model_name='snapshot',
            constraint=models.UniqueConstraint(fields=('study', 'name'), name='one_snapshot_a_name'),
        ),
    ]

"""A small Label Studio project, in the shapes that version 1.23 writes. The votes are made up."""

import json

CONFIG = """<View>
  <Text name="review" value="$body"/>
  <Header value="How did they like it?"/>
  <Choices name="sentiment" toName="review" choice="single-radio">
    <Choice value="Positive" hint="They would come back"/>
    <Choice value="Negative" alias="neg"/>
    <Choice value="Not English"/>
  </Choices>
  <Choices name="topics" toName="review" choice="multiple">
    <Choice value="Price"/><Choice value="Food"/>
  </Choices>
  <Labels name="names" toName="review"><Label value="DISH"/><Label value="PLACE"/></Labels>
  <Rating name="stars" toName="review" maxRating="7"/>
  <View visibleWhen="choice-selected" whenTagName="sentiment" whenChoiceValue="neg">
    <TextArea name="why" toName="review" required="true"/>
  </View>
  <DateTime name="visit" toName="review"/>
</View>"""


def annotation(task, person):
    values = {"sentiment": {"choices": ["neg" if task % 2 else "Positive"]}}
    values |= {"stars": {"rating": 2 + person}}
    if person == 1:
        values["topics"] = {"choices": ["Food"]}
        values["names"] = {"start": 4, "end": 8, "text": "soup", "labels": ["DISH"]}
    results = [{"from_name": name, "to_name": "review", "value": v} for name, v in values.items()]
    return {"completed_by": person, "result": results, "was_cancelled": False, "lead_time": 4.5}


def export(tasks=6):
    return json.dumps(
        [
            {
                "id": task,
                "annotations": [annotation(task, person) for person in (1, 2, 3)],
                "data": {
                    "source": "a far longer text than the review is",
                    "body": f"The soup {task}",
                },
            }
            for task in range(1, tasks + 1)
        ]
    )

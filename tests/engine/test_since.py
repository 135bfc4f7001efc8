"""`--since` tells the reviewer which sections have changed since a commit."""

from tests.support.reviews import APPROVE, SPEC, commit_all, git


def test_since_sees_a_change_of_indentation(review, spec, agent, tmp_path):
    git(tmp_path, "init", "-q")
    commit_all(tmp_path, "Start")
    spec.write_text(SPEC.replace("\nrun", "\n  run"))
    assert review("--since", "HEAD", r1=APPROVE).code == 0
    assert "\n\n- Notes\n\n" in agent.prompts("r1")[0]


def test_since_names_the_sections_that_changed(review, cli, spec, agent, tmp_path, home):
    assert "in a git repository" in cli(spec, "--since", "HEAD").err
    git(tmp_path, "init", "-q")
    commit_all(tmp_path, "Start")
    for reference, says in (
        ("HEAD", "No section"),
        ("nowhere", "no commit 'nowhere'"),
        ("--all", "no commit"),
    ):
        result = cli(spec, f"--since={reference}")
        assert result.code == 2
        assert says in result.err
        assert not home.exists()
    spec.write_text(SPEC.replace("later", "by hand"))
    assert review("--since", "HEAD", r1=APPROVE).outcome == "clean"
    scope = (
        "Raise\na point elsewhere only where they break or contradict something.\n\n- 2 Refunds\n\n"
    )
    assert scope in agent.prompts("r1")[0]

def test_data_shows_each_dataset_and_finds_the_demo_data_offline(project):
    assert "rt2k" in project.paravec("data").stdout
    assert project.paravec("data", "demo_rt").stdout.startswith("demo_rt: ")


def test_a_misspelt_dataset_gets_a_suggestion(project):
    result = project.paravec("data", "demo_rt", "demo_imbd")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Did you mean 'demo_imdb'?" in result.stderr

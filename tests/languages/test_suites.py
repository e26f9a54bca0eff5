import pytest

from languages.suites import observed, projects


@pytest.mark.parametrize("project", list(projects()), ids=lambda project: project.name)
def test_a_project_has_exactly_the_edges_that_it_lists(project, tmp_path):
    project.write(tmp_path)
    assert project.expected(), "a project must expect something"
    assert observed(tmp_path) == project.expected()

add_test(NAME docs COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/test_docs.py" $<TARGET_FILE:layersmith>)
set_tests_properties(docs PROPERTIES TIMEOUT 300)

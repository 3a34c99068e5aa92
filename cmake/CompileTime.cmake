# What keeps the build short, beside the precompiled header.

# Code that runs once in a study is slow to optimise, and gains nothing by it.
function(split_by_heat sources hot cold)
  string(JOIN "|" runs_once
         "^analysis/report/"
         "^analysis/statistics/(comparison|ranking|reversal)"
         "^analysis/store/(catalog|extension|folder_lock|merge)"
         "^analysis/tables/(comparison_text|plan_text|text_table|trace_table)"
         "^scenarios/(conformance|loading)/"
         "^scenarios/running/(loaded_campaign|replay|runner|shard_choice|worker)"
         "^scenarios/worlds/(expedition_|given_|raster_dwells|raster\\.|.*_campaign)"
         "^sim/(config/|system/|options|input_files|metric|expedition/map_picture)"
         "_options\\.")
  set(others ${sources})
  list(FILTER others EXCLUDE REGEX ${runs_once})
  list(FILTER sources INCLUDE REGEX ${runs_once})
  set(${hot} ${others} PARENT_SCOPE)
  set(${cold} ${sources} PARENT_SCOPE)
endfunction()

function(optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:None,Debug>>:-O1>)
endfunction()

# Files share most of their templates, so those under a folder such as analysis/report are compiled as
# one, and their private names must differ. Only `registered` is each file's own.
function(compile_folders_whole target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "^[^/].*\\.cpp$")
  foreach(source IN LISTS sources)
    get_source_file_property(own_options ${source} COMPILE_OPTIONS)
    if(NOT own_options)
      string(REGEX MATCH "^[a-z]+/([a-z]+/)?" folder ${source})
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SORTIE_UNITY_BUILD} UNITY_BUILD_MODE GROUP
                        UNITY_BUILD_UNIQUE_ID SORTIE_FILE_ID
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "#define registered SORTIE_FILE_ID")
endfunction()
